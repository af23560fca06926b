"""One process orders the moves, and the database is the store."""

import asyncio
import json
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing, suppress

from django.db import Error, connection, transaction

from ..engine import stored
from ..engine.table import Table
from ..models import StoredTable, clock
from . import replays
from .base import FateUnknown, Gone, Ordering, Snapshot, Unavailable, ends_round, read
from .database import TooSlow, in_database

_BUSY_SECONDS = 3
_WAL_SECONDS = 5
_UPDATE = """
    UPDATE games_storedtable SET seq = seq + 1, state = ?, played = ?, last_active = datetime('now')
    WHERE code = ? AND seq = ?
"""


class DatabaseOrdering(Ordering):
    """Through the ORM, for any database."""

    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        row = await in_database(StoredTable.objects.filter(code=code).values_list("seq", "state").first)
        if row is None:
            raise Gone
        return read(*row)

    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        try:
            return await in_database(_commit, code, seq, after, ends_round(before, after))
        except TooSlow as error:
            raise FateUnknown(error.reason, "database") from error

    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        rows = StoredTable.objects.filter(code__in=list(known)).values_list("code", "seq")
        seqs = await in_database(lambda: dict(rows))
        return [code for code, seq in known.items() if seqs.get(code) != seq]


def _commit(code: str, seq: int, table: Table, finished: bool) -> bool:
    committing = False
    try:
        with transaction.atomic():
            won = StoredTable.objects.filter(code=code, seq=seq).update(
                seq=seq + 1, state=stored.dump(table), played=table.played, last_active=clock.now()
            )
            if won and finished:
                replays.keep([replays.replay_of(code, table)])
            committing = True
    except Error as error:
        if committing:
            raise FateUnknown(str(error), "database") from error
        raise
    return won == 1


class SqliteOrdering(DatabaseOrdering):
    """Stores a move on the event loop, in plain SQL. Through a thread and the ORM, a move costs twice as much CPU."""

    def __init__(self, worker: str) -> None:
        super().__init__(worker)
        self._path = connection.settings_dict["NAME"]
        self._db = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        self._db.execute("PRAGMA synchronous=NORMAL")
        # `keep_up` folds the log on a thread; this is the backstop for when writes never pause.
        self._db.execute("PRAGMA wal_autocheckpoint=10000")
        self._db.text_factory = bytes

    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        cursor = await self._execute("SELECT seq, state FROM games_storedtable WHERE code = ?", code)
        for seq, state in cursor.fetchall():
            return read(seq, state)
        raise Gone

    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        if ends_round(before, after):
            return await super().commit(code, seq, before, after)
        return (await self._execute(_UPDATE, stored.dump(after), after.played, code, seq)).rowcount == 1

    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        cursor = await self._execute(
            "SELECT known.key FROM json_each(?) known LEFT JOIN games_storedtable ON code = known.key"
            " WHERE seq IS NOT known.value",
            json.dumps(known),
        )
        return [code.decode() for (code,) in cursor.fetchall()]

    async def keep_up(self) -> None:
        while True:
            await asyncio.sleep(_WAL_SECONDS)
            await asyncio.to_thread(self._fold_log)

    async def close(self) -> None:
        self._db.close()

    def _fold_log(self) -> None:
        # Waits for the disk, which the event loop must not.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._path)) as db:
            db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    async def _execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        deadline = None
        while True:
            try:
                return self._db.execute(sql, values)
            except sqlite3.Error as error:
                kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if kind == sqlite3.SQLITE_IOERR:
                    raise FateUnknown(str(error), "database") from error
                deadline = deadline or time.monotonic() + _BUSY_SECONDS
                if kind != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise Unavailable(str(error), "database") from error
            await asyncio.sleep(0.001)
