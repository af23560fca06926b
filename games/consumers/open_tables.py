"""The tables open in this process, the news that reaches them, and the timers that look after them all."""

import asyncio
import itertools
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from ..codes import new_code
from ..engine.position import Seat
from ..engine.table import Mode, Table
from ..engine.terms import PLAIN, Terms
from ..housekeeping.metrics import Counters
from ..ordering import new_ordering
from ..ordering.announcements import EVERYONE, Announcements, News
from ..ordering.base import Gone, Unavailable, read
from .door import Door
from .open_table import LiveTable

logger = logging.getLogger(__name__)

T = TypeVar("T")

_HEAL_SECONDS = 2
_POLL_SECONDS = 0.1  # while announcements do not arrive
_ANSWER_SECONDS = 0.5


class Hall:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.worker = new_code()
        self.announcements = Announcements(self.worker)
        self.ordering = new_ordering(self.announcements)
        self.door = Door(self.worker, self.workers)
        self.counters = Counters()
        self.failure = ""  # why the latest commit failed, if it did
        self.tables: dict[str, LiveTable] = {}
        self.unsettled: set[LiveTable] = set()
        self.topics: dict[str, Callable[[], None]] = {}  # what to do at news on each
        self._alive: frozenset[str] = frozenset()
        self._calls: dict[str, asyncio.Event] = {}
        self._numbers = itertools.count()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._background: list[asyncio.Task[None]] = []
        for work in (self.ordering.keep_up, self.announcements.send, self.door.let_in, self.door.let_out):
            self.every(0.1, work)
        self.every(0.5, lambda: self.announcements.listen(self._hear))
        self.every(1, self._tick)
        self.every(0, self._catch_up)

    def every(self, seconds: float, work: Callable[[], Awaitable[object]]) -> None:
        """Do it again and again, with that rest between, until the hall closes."""

        async def repeat() -> None:
            while True:
                try:
                    await work()
                except Unavailable:
                    pass
                except Exception:
                    logger.exception("Background work failed, and will be tried again")
                await asyncio.sleep(seconds)

        self._background.append(self.loop.create_task(repeat()))

    def new_connection(self) -> str:
        return f"{self.worker}.{next(self._numbers)}"

    @contextmanager
    def open(self, code: str, mode: Mode, day: str = "", terms: Terms = PLAIN) -> Iterator[LiveTable]:
        """The process's one copy of a table. Refresh it before use."""
        live = self.tables.get(code) or self.tables.setdefault(code, LiveTable(self, code, mode, day, terms))
        live.users += 1
        try:
            yield live
        finally:
            live.users -= 1
            self.unsettled.add(live)

    async def commit(self, live: LiveTable, before: Table, after: Table) -> bool:
        started = time.perf_counter()
        try:
            won = await self.ordering.commit(live.code, live.seq, before, after)
        except Unavailable as error:
            self.failure, self.ordering.up_since = str(error), self.ordering.now()
            raise
        self.failure = ""
        self.counters.count_commit(time.perf_counter() - started)
        self.counters.moves += won and after.record is not before.record and after.round == before.round
        return won

    async def workers(self) -> frozenset[str]:
        """Those whose leases run."""
        return self._alive or await self._renew_lease()

    async def is_elsewhere(self, connection: str) -> bool:
        """Whether a connection belongs to another worker, whose lease still runs."""
        worker = connection.partition(".")[0]
        return worker != self.worker and (worker in self._alive or worker in await self._renew_lease())

    async def answers(self, connection: str) -> bool:
        """Whether its worker is running at this moment, which a lease is too slow to say."""
        worker = connection.partition(".")[0]
        if worker == self.worker:
            return True
        answered = self._calls.setdefault(worker, asyncio.Event())
        self.announcements.tell(worker, ("call", self.worker))
        with suppress(TimeoutError):
            await asyncio.wait_for(answered.wait(), _ANSWER_SECONDS)
        self._calls.pop(worker, None)
        return answered.is_set()

    def signal(self, live: LiveTable, text: str, about: Seat | None = None) -> None:
        """Pass a message that is not stored to the table's sockets, on every worker."""

        async def pass_on() -> None:
            await self._hear(news := ("signal", live.code, text, about))
            for worker in await self.ordering.others_at(live.code):
                self.announcements.tell(worker, news)

        self.spawn(live, pass_on())

    def publish(self, topic: str) -> None:
        """Tell whoever waits on the topic, on any worker, to look again. Any thread may call it."""
        self.loop.call_soon_threadsafe(self.announcements.tell, EVERYONE, ("topic", topic))

    def spawn(self, live: LiveTable, work: Coroutine[Any, Any, object]) -> None:
        """Work on a table that nobody waits for. If the store is down, the next tick settles it."""

        async def attempt() -> None:
            try:
                await work
            except Unavailable:
                self.unsettled.add(live)
            except Gone:
                pass

        task = self.loop.create_task(attempt())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        """For a view, on its own thread."""
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.wait([*self._background, *self._tasks], timeout=2)
        await self.ordering.close()
        with suppress(Unavailable):
            await self.door.see_out()

    async def _hear(self, news: News) -> None:
        match news:
            case ["table", code, seq, state] if live := self.tables.get(code):
                with suppress(Unavailable):
                    await live.hear(read(seq, state))
            case ["signal", code, text, about] if live := self.tables.get(code):
                for socket in live.sockets:
                    await socket.signal(text, about)
            case ["topic", topic] if stir := self.topics.get(topic):
                stir()
            case ["call", caller]:
                self.announcements.tell(caller, ("answer", self.worker))
            case ["answer", worker] if answered := self._calls.get(worker):
                answered.set()

    async def _renew_lease(self) -> frozenset[str]:
        alive = await self.ordering.renew_lease()
        if self._alive - alive:
            self.unsettled.update(self.tables.values())
        self._alive = alive
        return alive

    async def _tick(self) -> None:
        await self._renew_lease()
        while self.unsettled:
            live = self.unsettled.pop()
            self.spawn(live, self._tidy(live))

    async def _tidy(self, live: LiveTable) -> None:
        with suppress(Gone):
            await live.settle()
        if not live.users and self.tables.get(live.code) is live:
            del self.tables[live.code]
            live.close()
            await self.ordering.release(live.code)

    async def _catch_up(self) -> None:
        """Heals lost announcements, and notices tables that were deleted or that Redis has lost."""
        await asyncio.sleep(_HEAL_SECONDS if self.announcements.working else _POLL_SECONDS)
        known = {code: live.seq for code, live in self.tables.items() if live.seq >= 0}
        for code in await self.ordering.moved_on(known) if known else ():
            if (live := self.tables.get(code)) and live.seq == known[code]:
                self.spawn(live, live.refresh())


_hall: Hall | None = None


def open_hall() -> Hall:
    global _hall
    _hall = Hall()
    return _hall


def current_hall() -> Hall:
    assert _hall, "the ASGI application opens the hall before it passes anything on"
    return _hall
