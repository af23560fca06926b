"""The ORM, called from the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import Error, close_old_connections

from .base import Unavailable

P = ParamSpec("P")
T = TypeVar("T")


class TooSlow(Unavailable):
    """The caller has stopped waiting. Work that had begun may yet be done."""


class DatabaseThreads:
    def __init__(self, threads: int, patience: float | None = 6) -> None:
        self._threads, self._patience = ThreadPoolExecutor(threads, "database"), patience

    async def __call__(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` on one of them. A database error becomes Unavailable."""

        def run() -> T:
            try:
                return work(*args, **kwargs)
            except Error as error:
                raise Unavailable(f"database: {error}") from error
            finally:
                close_old_connections()

        try:
            # A frozen PostgreSQL neither answers nor closes its connections.
            async with asyncio.timeout(self._patience):
                return await asyncio.get_running_loop().run_in_executor(self._threads, run)
        except TimeoutError:
            raise TooSlow("database: no answer") from None


in_database = DatabaseThreads(4)
