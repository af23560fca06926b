"""What the sockets of one server process share."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from channels.layers import get_channel_layer
from django.conf import settings

from ..codes import new_code
from ..ordering import new_ordering
from ..ordering.base import News
from ..ordering.process_layer import ProcessLayer
from .bounded_queue import BoundedQueue
from .counters import Counters
from .jobs import Job, start_jobs
from .messages import Close
from .open_tables import OpenTables
from .presence import Presence

P = ParamSpec("P")
T = TypeVar("T")


_HEAL_SECONDS = 10
_HEAL_SOON_SECONDS = 2


class KnownSocket(Protocol):
    device: str
    player: str

    async def change_player(self, player: str) -> None: ...
    async def hang_up(self, code: Close) -> None: ...


class Process:
    def __init__(self) -> None:
        self.id, self.loop, self.counters = new_code(), asyncio.get_running_loop(), Counters()
        self.ordering = new_ordering(self.id)
        self.tables = OpenTables(self.ordering, self.counters)
        self.presence = Presence()
        self.sockets: set[KnownSocket] = set()
        self._device_changes = 0
        # Those who have a turn together share their queries.
        self.admissions = BoundedQueue(at_once=100, most_waiting=5000)
        self._numbers = itertools.count()
        self._layer = cast(ProcessLayer, get_channel_layer())
        self._layer.relay = lambda group, message: self.ordering.tell_all(("group", group, message))
        self._healing = Job(self._heal)

    def new_connection(self) -> str:
        return f"{self.id}.{next(self._numbers)}"

    async def hear(self, news: News) -> None:
        """Take in what another worker has announced."""
        match news:
            case ["group", group, message]:
                self._layer.deliver(group, message)
            case ["merged", old, new]:
                self._device_changes += 1
                for socket in [each for each in self.sockets if each.player == old]:
                    await socket.change_player(new)
            case ["dropped", devices]:
                self._device_changes += 1
                for socket in [each for each in self.sockets if each.device in devices]:
                    await socket.hang_up(Close.RECONNECT)
            case _:
                await self.tables.hear(news)

    async def tell_every_worker(self, news: News) -> None:
        self.ordering.tell_all(news)
        await self.hear(news)

    async def unless_devices_change(self, read: Callable[[], Awaitable[T]]) -> T:
        """Read who a socket is, and read again if it may have missed the news of a change meanwhile."""
        while True:
            changes = self._device_changes
            found = await read()
            if changes == self._device_changes:
                return found

    def news_was_lost(self) -> None:
        """Have every waiting socket read again soon."""
        self._healing.wake(after=_HEAL_SOON_SECONDS)

    async def _heal(self) -> float | None:
        self._layer.tell_all_to_read_again()
        if not settings.REDIS_URL:
            return None
        # Redis drops news without a word when a subscription is down, so nothing may depend on news alone.
        return _HEAL_SECONDS if self.ordering.hears_others else _HEAL_SOON_SECONDS


_process: Process | None = None


def start_process() -> Process:
    global _process
    _process = Process()
    start_jobs()
    _process.news_was_lost()
    return _process


def this_process() -> Process:
    assert _process, "the ASGI application starts the process before it passes anything on"
    return _process


def for_views(work: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """Like `async_to_sync`, which on a page's thread would run `work` on a new loop and not on the sockets'."""

    @wraps(work)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        return asyncio.run_coroutine_threadsafe(work(*args, **kwargs), this_process().loop).result()

    return run
