"""SQLite has one write lock and no queue for it. Within this process, moves get it first."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

_LONGEST_PAUSE = 0.25  # of a write, in seconds, so that nothing starves

_no_move_waits, _waiting = threading.Event(), 0
_no_move_waits.set()


@contextmanager
def ahead_of_other_writes() -> Iterator[bool]:
    """Meanwhile the transaction that has the lock goes on, and no other write begins.

    Use it on the event loop. It gives True to the first of those who wait.
    """
    global _waiting
    _waiting += 1
    _no_move_waits.clear()
    try:
        yield _waiting == 1
    finally:
        _waiting -= 1
        if not _waiting:
            _no_move_waits.set()


def give_way_to_moves(connection: BaseDatabaseWrapper, **_signal: object) -> None:
    """A receiver of `connection_created`."""
    if connection.vendor == "sqlite" and _after_moves not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _after_moves)


def _after_moves(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    if not (context["connection"].in_atomic_block or sql.startswith("SELECT")):
        _no_move_waits.wait(_LONGEST_PAUSE)
    return execute(sql, params, many, context)
