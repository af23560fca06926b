"""The ORM, called from the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import DataError, Error, IntegrityError, ProgrammingError, close_old_connections, connection

from ..models.clock import ON_POSTGRES
from .base import Unavailable

P = ParamSpec("P")
T = TypeVar("T")


class TooSlow(Unavailable):
    """The caller has stopped waiting. Work that had begun may yet be done."""


def is_outage(error: BaseException | None) -> bool:
    """Whether storage has failed, as against a fault in what we asked of it."""
    return isinstance(error, Error | Unavailable) and not isinstance(
        error, DataError | IntegrityError | ProgrammingError
    )


class DatabaseThreads:
    def __init__(self, threads: int, patience: float | None = 6) -> None:
        self._threads, self._patience = ThreadPoolExecutor(threads, "database"), patience

    async def __call__(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` on one of the threads. An outage of the database raises Unavailable."""

        def run() -> T:
            try:
                return work(*args, **kwargs)
            finally:
                # PostgreSQL's goes back to the pool. A thread keeps its connection to SQLite, unless that has failed.
                if ON_POSTGRES or connection.errors_occurred:
                    close_old_connections()

        try:
            # Channels' database_sync_to_async cannot be given up on, and a frozen PostgreSQL never answers.
            async with asyncio.timeout(self._patience):
                return await asyncio.get_running_loop().run_in_executor(self._threads, run)
        except TimeoutError:
            raise TooSlow("no answer", "database") from None
        except Error as error:
            if is_outage(error):
                raise Unavailable(str(error), "database") from error
            raise


# For work that is no move. With SQLite one thread can read while the other waits for the lock or the disk.
in_database = DatabaseThreads(3 if ON_POSTGRES else 2)
