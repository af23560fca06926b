"""Many callers, one query."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from .base import Unavailable
from .database import DatabaseThreads, TooSlow, in_database

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batches(Generic[Item, Result]):
    """Those who call while a batch is under way share the next one, so a lone caller never waits for company.

    `work` runs on a database thread, and returns a result for each item, in order. A result that is an
    exception is raised to its caller alone.
    """

    def __init__(
        self,
        work: Callable[[list[Item]], Sequence[Result | Exception]],
        most: int = 200,
        threads: DatabaseThreads = in_database,
    ) -> None:
        self._work, self._most, self._threads = work, most, threads
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._task: asyncio.Task[None] | None = None

    async def __call__(self, item: Item) -> Result:
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, answer))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())
        return await answer

    async def _run(self) -> None:
        while batch := self._take(self._most):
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
