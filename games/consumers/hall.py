"""The tables open in this process, and the one timer that looks after them all."""

import asyncio
import itertools
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from ..cleanup import clean_up
from ..codes import new_code
from ..deals import shuffle
from ..engine.lifecycle import Dealer
from ..engine.table import Mode, Table
from ..limits import Limit
from ..metrics import Counters
from ..models import Worker
from ..ordering import new_ordering
from ..ordering.base import Gone, Snapshot, Unavailable
from ..ordering.database import in_database
from .admission import see_out
from .live_table import LiveTable

logger = logging.getLogger(__name__)

CLEANUPS = Limit("cleanup", 1, timedelta(hours=1), optional=False)


class Hall:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.worker = new_code()
        self.ordering = new_ordering(self.worker)
        self.dealer = Dealer(shuffle, settings.SPEED_COUNTDOWN_MS)
        self.counters = Counters()
        self.unsettled: set[LiveTable] = set()
        self._tables: dict[str, LiveTable] = {}
        self._alive: frozenset[str] = frozenset()
        self._departed: set[str] = set()
        self._numbers = itertools.count()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._background = [
            self.loop.create_task(work)
            for work in (
                _every(0.1, lambda: self.ordering.follow(self._hear)),
                _every(1, self._tick),
                _every(2, self._catch_up),
                _every(5, self._report),
                _every(300, lambda: in_database(_clean_up_if_due)),
            )
        ]

    def new_connection(self) -> str:
        return f"{self.worker}.{next(self._numbers)}"

    def departed(self, connection: str) -> None:
        if not self._departed:
            self.loop.call_later(0.05, lambda: self._start(self._see_out()))
        self._departed.add(connection)

    @contextmanager
    def open(self, code: str, mode: Mode, day: str = "") -> Iterator[LiveTable]:
        """The process's one copy of a table. Refresh it before use."""
        live = self._tables.get(code) or self._tables.setdefault(code, LiveTable(self, code, mode, day))
        live.users += 1
        try:
            yield live
        finally:
            live.users -= 1
            self.unsettled.add(live)

    async def commit(self, live: LiveTable, before: Table, after: Table) -> bool:
        started = time.perf_counter()
        won = await self.ordering.commit(live.code, live.seq, before, after)
        self.counters.count_commit(time.perf_counter() - started)
        self.counters.moves += won and after.last is not None and after.last.type in ("play", "flip")
        return won

    async def is_elsewhere(self, connection: str) -> bool:
        """Whether a connection belongs to another worker, whose lease still runs."""
        worker = connection.partition(".")[0]
        if worker != self.worker and worker not in self._alive:
            await self._renew_lease()
        return worker != self.worker and worker in self._alive

    def spawn(self, live: LiveTable, work: Coroutine[Any, Any, object]) -> None:
        """Work on a table that nobody waits for. If the store is down, the next tick settles it."""

        async def attempt() -> None:
            try:
                await work
            except Unavailable:
                self.unsettled.add(live)
            except Gone:
                pass

        self._start(attempt())

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.wait([*self._background, *self._tasks], timeout=3)
        await self.ordering.close()
        with suppress(Unavailable):
            await in_database(Worker.objects.filter(id=self.worker).delete)

    def _start(self, work: Coroutine[Any, Any, object]) -> None:
        task = self.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _hear(self, code: str, news: Snapshot | None) -> None:
        if live := self._tables.get(code):
            await (live.hear(news) if news else live.nudge())

    async def _renew_lease(self) -> None:
        alive = await self.ordering.renew_lease()
        if self._alive - alive:
            self.unsettled.update(self._tables.values())
        self._alive = alive

    async def _tick(self) -> None:
        await self._renew_lease()
        while self.unsettled:
            live = self.unsettled.pop()
            self.spawn(live, self._tidy(live))

    async def _tidy(self, live: LiveTable) -> None:
        with suppress(Gone):
            await live.settle()
        if not live.users and self._tables.get(live.code) is live:
            del self._tables[live.code]
            live.close()
            await self.ordering.release(live.code)

    async def _catch_up(self) -> None:
        """Heals lost notifications, and notices tables that were deleted or that Redis has lost."""
        known = {code: live.seq for code, live in self._tables.items() if live.seq >= 0}
        for code in await self.ordering.moved_on(known) if known else ():
            if (live := self._tables.get(code)) and live.seq == known[code]:
                self.spawn(live, live.refresh())

    async def _see_out(self) -> None:
        with suppress(Unavailable):
            while leaving := list(itertools.islice(self._departed, 500)):
                await in_database(see_out, leaving)
                self._departed.difference_update(leaving)

    async def _report(self) -> None:
        self.counters.tables = len(self._tables)
        self.counters.sockets = sum(len(live.sockets) for live in self._tables.values())
        await in_database(Worker(self.worker, timezone.now(), asdict(self.counters)).save)
        await self._see_out()


def _clean_up_if_due() -> None:
    if CLEANUPS.take():
        logger.info("Cleanup deleted %s", clean_up())


async def _every(seconds: float, work: Callable[[], Awaitable[object]]) -> None:
    while True:
        try:
            await work()
        except Unavailable:
            pass
        except Exception:
            logger.exception("Background work failed, and will be tried again")
        await asyncio.sleep(seconds)


_hall: Hall | None = None


def current_hall() -> Hall:
    """Daphne sends no lifespan events, so the first to need the hall opens it."""
    global _hall
    if _hall is None or _hall.loop is not asyncio.get_running_loop():
        _hall = Hall()
    return _hall
