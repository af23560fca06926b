"""The ORM, called from the event loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import Error, close_old_connections

from ..codes import as_code
from ..engine.stored import FORMAT
from ..engine.table import Mode, Table
from ..models import Replay
from .base import Unavailable

P = ParamSpec("P")
T = TypeVar("T")

_threads = ThreadPoolExecutor(4, "database")


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run `work` on a database thread. A database error becomes Unavailable."""

    def run() -> T:
        try:
            return work(*args, **kwargs)
        except Error as error:
            raise Unavailable(f"database: {error}") from error
        finally:
            close_old_connections()

    return await sync_to_async(run, thread_sensitive=False, executor=_threads)()


def replay_id(code: str, table: Table) -> str:
    """Known to the table once its round is over, and useless for finding the room."""
    return as_code(sha256(f"{code} {table.round} {table.record}".encode()).digest())


def replay_of(code: str, table: Table) -> Replay:
    return Replay(
        id=replay_id(code, table),
        format=FORMAT,
        record=table.record,
        mode=table.mode.value,
        level=table.level.value if table.mode is Mode.COMPUTER else "",
        day=table.day,
        first_browser=table.sitters[0].browser,
        second_browser=table.sitters[1].browser,
    )
