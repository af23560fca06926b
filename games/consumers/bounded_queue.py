"""Waiting for a turn, with a quick refusal when too many wait or the wait is too long."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..ordering.base import Unavailable


class Overloaded(Unavailable):
    pass


class BoundedQueue:
    def __init__(self, at_once: int, most_waiting: int) -> None:
        self._turns, self._most_waiting, self._waiting = asyncio.Semaphore(at_once), most_waiting, 0

    @asynccontextmanager
    async def turn(self, patience: float) -> AsyncIterator[None]:
        """Turns are given in order of arrival. Raises Overloaded after `patience` seconds without one."""
        if self._waiting >= self._most_waiting:
            raise Overloaded("too many are waiting", "queue")
        self._waiting += 1
        try:
            async with asyncio.timeout(patience):
                await self._turns.acquire()
        except TimeoutError:
            raise Overloaded("the wait was too long", "queue") from None
        finally:
            self._waiting -= 1
        try:
            yield
        finally:
            self._turns.release()
