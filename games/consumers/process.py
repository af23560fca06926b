"""What the sockets of one server process share."""

import asyncio
import itertools
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from ..codes import new_code
from ..ordering import new_ordering
from .bounded_queue import BoundedQueue
from .counters import Counters
from .open_tables import OpenTables

P = ParamSpec("P")
T = TypeVar("T")


class Process:
    def __init__(self) -> None:
        self.id, self.loop, self.counters = new_code(), asyncio.get_running_loop(), Counters()
        self.ordering = new_ordering(self.id)
        self.tables = OpenTables(self.ordering, self.counters)
        # Sockets are admitted one at a time, so that a crowd of them leaves the interpreter to the moves.
        self.admissions = BoundedQueue(at_once=1, most_waiting=5000)
        self.departures: dict[str, str] = {}  # the browser of each connection whose end is yet to be recorded
        self._numbers = itertools.count()

    def new_connection(self) -> str:
        return f"{self.id}.{next(self._numbers)}"


_process: Process | None = None


def start_process() -> Process:
    global _process
    _process = Process()
    return _process


def this_process() -> Process:
    assert _process, "the ASGI application starts the process before it passes anything on"
    return _process


def for_views(work: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """Like `async_to_sync`, which on a page's thread would run `work` on a new loop and not on the sockets'."""

    @wraps(work)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        return asyncio.run_coroutine_threadsafe(work(*args, **kwargs), this_process().loop).result()

    return run
