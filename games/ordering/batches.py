"""Many callers, one query."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from .base import Unavailable
from .database import DatabaseThreads, TooSlow, in_database

Item = TypeVar("Item")
Result = TypeVar("Result")

_BURST = 10  # batches in quick succession, before their callers count as a crowd
_LARGE = 20  # A batch of so many gains nothing by waiting for more.


class Batches(Generic[Item, Result]):
    """Those who call while a batch is under way share the next one, so a lone caller never waits for company.

    `work` runs on a database thread, and returns a result for each item, in order. A result that is an
    exception is raised to its caller alone. With `gather`, a crowd that keeps coming is served once in that many
    seconds, in fewer and larger batches.
    """

    def __init__(
        self,
        work: Callable[[list[Item]], Sequence[Result | Exception]],
        most: int = 200,
        threads: DatabaseThreads = in_database,
        gather: float = 0,
    ) -> None:
        self._work, self._most, self._threads = work, most, threads
        self._gather = gather
        self._owed_until = 0.0  # Each batch moves this on by `gather`.
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._task: asyncio.Task[None] | None = None

    async def __call__(self, item: Item) -> Result:
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, answer))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())
        return await answer

    async def _run(self) -> None:
        while self._waiting:
            await self._gather_in_a_crowd()
            batch = self._take(self._most)
            results: Sequence[Result | Exception]
            try:
                results = await self._threads(self._work, [item for item, _ in batch])
            except TooSlow as error:
                # Those behind this batch have waited as long, and nothing has been done for them.
                behind = self._take(len(self._waiting))
                results = [error] * len(batch) + [Unavailable(error.reason, error.store)] * len(behind)
                batch += behind
            except Exception as error:
                results = [error] * len(batch)
            for (_, answer), result in zip(batch, results, strict=True):
                settle(answer, result)

    async def _gather_in_a_crowd(self) -> None:
        if self._gather and len(self._waiting) < _LARGE:
            now = time.monotonic()
            self._owed_until = max(self._owed_until, now) + self._gather
            if (wait := self._owed_until - now - _BURST * self._gather) > 0:
                await asyncio.sleep(wait)

    def _take(self, count: int) -> list[tuple[Item, asyncio.Future[Result]]]:
        taken, self._waiting = self._waiting[:count], self._waiting[count:]
        return taken


def settle(answer: asyncio.Future[Result], result: Result | Exception) -> None:
    if answer.done():
        return  # Its caller has been cancelled.
    if isinstance(result, Exception):
        answer.set_exception(result)
    else:
        answer.set_result(result)
