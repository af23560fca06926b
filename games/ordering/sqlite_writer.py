"""Group commit: one thread takes every change that is waiting, stores them with one sync, and answers them all.

This is the move path, so it is plain SQL. Each statement gives up the interpreter and has to wait to get it back,
so their number does not grow with the batch.
"""

import asyncio
import sqlite3
import threading
import time
import traceback
from collections.abc import Sequence
from itertools import compress
from queue import SimpleQueue
from typing import NamedTuple

from django.db import Error, connection, transaction
from msgspec import json

from ..engine.table import Table
from ..models import clock
from . import replays
from .base import FateUnknown, Unavailable
from .batches import settle

_BUSY_SECONDS = 3
_POLL_SECONDS = 0.0005
# SQLite has no queue for its one write lock. Without a rest, busy tables on a slow disk would never leave it to a page.
_REST = 0.25  # of the time for which the lock was held

_UPDATE_ONE = """
    UPDATE games_storedtable SET seq = seq + 1, state = ?3, played = ?4, due_at = ?5, last_active = datetime('now')
    WHERE code = ?1 AND seq = ?2
"""
_CURRENT_SEQS = """
    SELECT json_group_object(code, seq) FROM games_storedtable WHERE code IN (SELECT value FROM json_each(?))
"""
_UPDATE_MANY = """
    UPDATE games_storedtable
    SET seq = seq + 1, state = json_extract(value, '$[2]'), played = json_extract(value, '$[3]'),
        due_at = json_extract(value, '$[4]'), last_active = datetime('now')
    FROM json_each(?) WHERE code = json_extract(value, '$[0]')
"""


class Row(NamedTuple):
    code: str
    seq: int  # which the stored row must still have
    state: str
    played: bool
    due_at: int | None


class _Change(NamedTuple):
    row: Row
    ended: Table | None  # the round that this change ends, which is kept with it
    answer: asyncio.Future[bool]


class SqliteWriter:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: SimpleQueue[_Change | None] = SimpleQueue()
        self._db: sqlite3.Connection | None = None  # Django's connection for the writer's thread
        self._thread = threading.Thread(target=self._serve, name="moves", daemon=True)
        self._thread.start()

    def write(self, row: Row, ended: Table | None) -> asyncio.Future[bool]:
        """Says, once it is on the disk, whether the row stood."""
        answer: asyncio.Future[bool] = self._loop.create_future()
        self._waiting.put(_Change(row, ended, answer))
        return answer

    async def close(self) -> None:
        self._waiting.put(None)
        await asyncio.to_thread(self._thread.join, _BUSY_SECONDS)

    def _serve(self) -> None:
        while first := self._waiting.get():
            batch = [first]
            results, held = self._store_when_free(batch)
            self._loop.call_soon_threadsafe(_answer, batch, results)
            if held * _REST > _POLL_SECONDS:
                clock.sleep(held * _REST)
        connection.close()

    def _store_when_free(self, batch: list[_Change]) -> tuple[Sequence[bool | Exception], float]:
        """Adds to the batch all that waits. Returns the results, and the seconds for which the lock was held."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            self._add_waiting(batch)
            began = time.monotonic()
            try:
                return self._store(batch), time.monotonic() - began
            except (sqlite3.Error, Error) as error:
                kind = _result_code(error)
                # Its frames hold a cursor. If the event loop collected that, it would wait for the next sync.
                traceback.clear_frames(error.__traceback__)
                if kind != sqlite3.SQLITE_BUSY or began > deadline:
                    self._db = None  # Django closes a connection that it could not roll back.
                    fault = FateUnknown if kind == sqlite3.SQLITE_IOERR else Unavailable
                    return [fault(str(error), "database") for _ in batch], 0
            except Exception as error:  # The thread must outlive it, or every table would wait for ever.
                return [error] * len(batch), 0
            clock.sleep(_POLL_SECONDS)

    def _add_waiting(self, batch: list[_Change]) -> None:
        while not self._waiting.empty():
            if not (change := self._waiting.get()):
                self._waiting.put(None)
                return
            batch.append(change)

    def _store(self, batch: list[_Change]) -> list[bool]:
        db = self._db or self._connect()
        if len(batch) == 1 and batch[0].ended is None:
            return [db.execute(_UPDATE_ONE, batch[0].row).rowcount == 1]
        with transaction.atomic():
            [(found,)] = db.execute(_CURRENT_SEQS, [_as_json([change.row.code for change in batch])])
            seqs: dict[str, int] = json.decode(found)
            stood = []
            for change in batch:
                stood.append(seqs.get(change.row.code) == change.row.seq)
                if stood[-1]:
                    del seqs[change.row.code]  # Of two changes to one table, the first stands.
            standing = list(compress(batch, stood))
            db.execute(_UPDATE_MANY, [_as_json([change.row for change in standing])])
            replays.keep_rounds([(change.row.code, change.ended) for change in standing if change.ended])
        return stood

    def _connect(self) -> sqlite3.Connection:
        connection.ensure_connection()
        db: sqlite3.Connection = connection.connection
        # SQLite's own waiting leaves the interpreter to the lock's holder, but it backs off to 100 ms between tries.
        db.executescript("PRAGMA synchronous=FULL; PRAGMA busy_timeout=3")
        self._db = db
        return db


def _answer(batch: list[_Change], results: Sequence[bool | Exception]) -> None:
    for change, result in zip(batch, results, strict=True):
        settle(change.answer, result)


def _as_json(value: object) -> str:
    return json.encode(value).decode()


def _result_code(error: BaseException) -> int:
    """SQLite's primary one, also when Django has wrapped the error."""
    cause = error.__cause__ if isinstance(error, Error) else error
    return getattr(cause, "sqlite_errorcode", 0) & 0xFF
