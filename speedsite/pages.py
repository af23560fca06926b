"""The bounded queue in front of Django's pages."""

import logging
import re
import time
from collections.abc import Sequence
from typing import Any

from games.codes import KEY_COOKIE
from games.consumers.bounded_queue import BoundedQueue, Overloaded
from games.pages.errors import very_busy

from .logs import seldom
from .origin_check import header
from .threaded_handler import ThreadedHandler

logger = logging.getLogger(__name__)

GONE = "speed.gone"  # an ASGI extension, which says whether the client has hung up

_THREADS = 3  # More would only take the interpreter from the moves.
_LONGEST_WAIT = 3
_PLAYERS_WAIT = 8  # A whole party comes for its matches at once, and none of them may be turned away.
_NEWCOMERS_WAIT = 0.3  # while others are being turned away, so that those who are already playing get through
_MOST_WAITING = 1000
_LONGEST_HOST = 260
# Django decodes with any codec that is named, in `charset` or in a parameter of the form `name*=codec''text`.
_OTHER_CHARSET = re.compile(r'charset(?!\s*=\s*"?utf-?8"?\s*(?:;|$))|;[^;=]*\*', re.IGNORECASE)
# The page loads again by itself, and the script can tell a busy site from a lost network.
_BUSY_HEADERS = ((b"speed-busy", b"1"), (b"refresh", b"5"))


async def answer(send: Any, status: int, text: str, more_headers: Sequence[tuple[bytes, bytes]] = ()) -> None:
    body = text.encode()
    headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"cache-control", b"no-store")]
    headers += [(b"content-length", b"%d" % len(body)), *more_headers]
    if status == 503:
        headers.append((b"retry-after", b"5"))
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


class Pages:
    """Past what it can take, it turns requests away quickly. One whose client has gone is dropped."""

    def __init__(self) -> None:
        self._django = ThreadedHandler(_THREADS)
        self._queue, self._full_until = BoundedQueue(_THREADS, _MOST_WAITING), 0.0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if len(header(scope, b"host")) > _LONGEST_HOST:
            return await answer(send, 400, "That is not a host's name.\n")
        if _OTHER_CHARSET.search(header(scope, b"content-type")):
            return await answer(send, 415, "Send the request as UTF-8.\n")
        patience = _NEWCOMERS_WAIT if time.monotonic() < self._full_until else _LONGEST_WAIT
        try:
            async with self._queue.turn(_PLAYERS_WAIT if KEY_COOKIE in header(scope, b"cookie") else patience):
                if not scope.get("extensions", {}).get(GONE, lambda: False)():
                    await self._django(scope, receive, send)
        except Overloaded:
            self._full_until = time.monotonic() + _LONGEST_WAIT
            seldom(logger, "Pages are being turned away, because more are asked for than this process can serve.")
            await answer(send, 503, very_busy(scope), _BUSY_HEADERS)
