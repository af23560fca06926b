"""Django's handler for ASGI, with each request's whole work on one of a few threads.

The stock one starts a thread and a database connection for each request, and hops between the loop and that thread
twice for each middleware, which is most of the cost of a page.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import Context
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse


class ThreadedHandler(ASGIHandler):
    def __init__(self, threads: int) -> None:
        self.load_middleware(is_async=False)
        self._threads = ThreadPoolExecutor(threads, "pages")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        # In an empty context, so that no request inherits another's language.
        loop = asyncio.get_running_loop()
        response = await loop.run_in_executor(self._threads, Context().run, self._respond, scope, body)
        await self.send_response(response, send)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponse:
        """A static file is read here too, since the loop must not wait for the disk. None of them is large."""
        signals.request_started.send(sender=type(self), scope=scope)
        request = self.request_class(scope, body)
        with closing(self.get_response(request)) as response:
            if isinstance(response, HttpResponse):
                return response
            return HttpResponse(response.getvalue(), status=response.status_code, headers=response.headers)
