import asyncio
import os
from typing import Any

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings")
django.setup()

from games.housekeeping.jobs import Jobs  # noqa: E402 (needs the apps to be loaded)
from games.urls import sockets  # noqa: E402

from .origin_check import BehindProxy, SameOrigin  # noqa: E402
from .pages import Pages, answer  # noqa: E402

_routes: dict[str, Any] = {"http": Pages(), "websocket": SameOrigin(sockets)}


class Site:
    """Daphne sends no lifespan events, so the first request starts the jobs, unless `serve` has."""

    def __init__(self) -> None:
        self._inner = BehindProxy(ProtocolTypeRouter(_routes))
        self._jobs: Jobs | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        jobs = await self.start()
        if scope["type"] == "http" and scope["path"] == "/healthz":
            # Ahead of the Host check, as a load balancer asks by address, and of pages that wait for a database.
            fault = await jobs.health.fault()
            await answer(send, 503 if fault else 200, f"{fault.store} cannot store a move\n" if fault else "ok\n")
        else:
            jobs.note_visit()
            await self._inner(scope, receive, send)

    async def start(self) -> Jobs:
        if self._jobs is None or self._jobs.process.loop is not asyncio.get_running_loop():
            self._jobs = Jobs()
        return self._jobs

    async def stop(self) -> None:
        if self._jobs:
            await self._jobs.stop()


application = Site()
