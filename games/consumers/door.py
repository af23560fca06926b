"""The queue of sockets on their way in and out. One thread takes it to the database, a batch at a time."""

import asyncio
import itertools
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from ..models import Worker
from ..ordering.base import Unavailable
from ..ordering.database import DatabaseThreads
from .admission import Admission, Visitor, admit, see_out
from .connection import Link

_BATCH = 50
_MOST_WAITING = 5000
_LONGEST_WAIT = 8  # a page gives up after ten seconds
_GATHER_SECONDS = 0.25


class _Arrival(NamedTuple):
    visitor: Visitor
    link: Link
    at: float
    answer: asyncio.Future[Admission | Exception]


class Door:
    def __init__(self, worker: str, alive: Callable[[], Awaitable[frozenset[str]]]) -> None:
        self._worker, self._alive = worker, alive
        self._in_database = DatabaseThreads(1)
        self._arriving: deque[_Arrival] = deque()
        self._leaving: dict[str, str] = {}  # connection: browser
        self._knocked, self._left = asyncio.Event(), asyncio.Event()
        self._registered = False

    async def admit(self, visitor: Visitor, link: Link) -> Admission:
        """Raises Gone, OverLimit or Unavailable."""
        if len(self._arriving) >= _MOST_WAITING:
            raise Unavailable("too many are waiting")
        arrival = _Arrival(visitor, link, time.monotonic(), asyncio.get_running_loop().create_future())
        self._arriving.append(arrival)
        self._knocked.set()
        if isinstance(answer := await arrival.answer, Exception):
            raise type(answer)(*answer.args)
        return answer

    def departed(self, visitor: Visitor) -> None:
        self._leaving[visitor.connection] = visitor.browser
        self._left.set()

    async def let_in(self) -> None:
        while await self._knocked.wait():
            self._knocked.clear()
            while batch := self._next_batch():
                answers: list[Admission | Exception]
                try:
                    answers = [*await self._admit([arrival.visitor for arrival in batch])]
                except Exception as error:
                    self._registered, answers = False, [error] * len(batch)
                for arrival, answer in zip(batch, answers, strict=True):
                    if not arrival.answer.done():
                        arrival.answer.set_result(answer)

    async def let_out(self) -> None:
        while await self._left.wait():
            await asyncio.sleep(_GATHER_SECONDS)
            with suppress(Unavailable):
                await self.see_out()
                self._left.clear()

    async def see_out(self) -> None:
        while leaving := dict(itertools.islice(self._leaving.items(), _BATCH * 4)):
            await self._in_database(see_out, list(leaving), set(leaving.values()))
            for connection in leaving:
                self._leaving.pop(connection, None)

    def _next_batch(self) -> list[_Arrival]:
        batch: list[_Arrival] = []
        while self._arriving and len(batch) < _BATCH:
            arrival = self._arriving.popleft()
            if not arrival.link.gone and time.monotonic() - arrival.at < _LONGEST_WAIT:
                batch.append(arrival)
            elif not arrival.answer.done():
                arrival.answer.set_result(Unavailable("it has gone, or waited too long"))
        return batch

    async def _admit(self, visitors: list[Visitor]) -> list[Admission | Exception]:
        if not self._registered:
            await self._in_database(Worker.objects.bulk_create, [Worker(id=self._worker)], ignore_conflicts=True)
            self._registered = True
        return [*await self._in_database(admit, visitors, await self._alive())]
