"""Work that nobody waits for. A job sleeps until it is woken, or until the time that it has named."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from math import inf
from typing import TypeAlias

from ..ordering.base import Unavailable

logger = logging.getLogger(__name__)

# It returns the seconds until it is due again, or None to sleep until it is woken.
Work: TypeAlias = Callable[[], Awaitable[float | None]]

_RETRY_SECONDS = 1

_loop: asyncio.AbstractEventLoop | None = None
_registered: list["Job"] = []
_running: set[asyncio.Task[None]] = set()


class Job:
    """It never runs twice at once, and rests for `rest` seconds between two runs. A run that fails is repeated."""

    def __init__(self, work: Work, rest: float = 0) -> None:
        self._work, self._rest = work, rest
        self._reset()

    def wake(self, after: float = 0) -> None:
        """Have it run within that many seconds. Any thread may call this. Outside a server it does nothing."""
        due = time.monotonic() + after
        if _loop and due < self._due:
            with suppress(RuntimeError):  # The loop has been closed.
                # In an empty context, so that the job does not inherit the language of a request.
                _loop.call_soon_threadsafe(self._plan, due, context=Context())

    def _reset(self) -> None:
        self._due = inf
        self._rested_at = -inf
        self._timer: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None

    def _plan(self, due: float) -> None:
        self._due = min(self._due, due)
        if self._timer:
            self._timer.cancel()
        if _loop and self._task is None and self._due < inf:
            wait = max(self._due, self._rested_at) - time.monotonic()
            self._timer = _loop.call_later(max(0, wait), self._begin)

    def _begin(self) -> None:
        if _loop:
            self._due = inf
            self._task = _loop.create_task(self._run())
            _running.add(self._task)
            self._task.add_done_callback(_running.discard)

    async def _run(self) -> None:
        again: float | None = _RETRY_SECONDS
        try:
            again = await self._work()
        except Unavailable:
            pass  # The health check logs an outage once.
        except Exception:
            logger.exception("A job failed, and will be tried again")
        now = time.monotonic()
        self._task = None
        self._rested_at = now + self._rest
        self._plan(inf if again is None else now + again)


def job(rest: float = 0) -> Callable[[Work], Job]:
    """Makes a function into a job that also runs once when the process starts."""

    def register(work: Work) -> Job:
        _registered.append(Job(work, rest))
        return _registered[-1]

    return register


def start_jobs() -> None:
    global _loop
    _loop = asyncio.get_running_loop()
    for each in _registered:
        each._reset()
        each.wake()


def stop_jobs() -> list[asyncio.Task[None]]:
    """Returns the runs that it has cancelled."""
    global _loop
    _loop = None
    for task in _running:
        task.cancel()
    return list(_running)
