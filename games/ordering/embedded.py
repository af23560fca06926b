"""One process orders the moves, and the database is the store."""

import asyncio
import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import Error, connection, transaction

from ..engine import stored
from ..engine.table import Table
from ..models import Replay, StoredTable, clock
from . import replays
from .base import FateUnknown, Gone, Ordering, Snapshot, Unavailable, ends_round, read
from .database import DatabaseThreads, TooSlow, in_database
from .sqlite_turns import ahead_of_other_writes

_BUSY_SECONDS = 3
_SHORT_WRITE = 0.02
_for_moves = DatabaseThreads(2)  # so that no move queues behind newcomers
_UPDATE = """
    UPDATE games_storedtable SET seq = seq + 1, state = ?, played = ?, last_active = datetime('now')
    WHERE code = ? AND seq = ?
"""
_REPLAY_FIELDS = Replay._meta.concrete_fields
_KEEP_REPLAY = f"""
    INSERT OR IGNORE INTO games_replay ({", ".join(str(field.column) for field in _REPLAY_FIELDS)})
    VALUES ({", ".join("?" for _ in _REPLAY_FIELDS)})
"""


class DatabaseOrdering(Ordering):
    """Through the ORM, for any database."""

    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        row = await _for_moves(StoredTable.objects.filter(code=code).values_list("seq", "state").first)
        if row is None:
            raise Gone
        return read(*row)

    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        try:
            return await _for_moves(_commit, code, seq, after, ends_round(before, after))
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
    """Stores a move on the event loop, in plain SQL. That saves a hop to a thread and the ORM's work on each one."""

    def __init__(self, worker: str) -> None:
        super().__init__(worker)
        self._db = sqlite3.connect(connection.settings_dict["NAME"], timeout=0, isolation_level=None)
        self._db.executescript("PRAGMA synchronous=NORMAL; PRAGMA wal_autocheckpoint=0")
        self._may_write = asyncio.Event()
        self._may_write.set()
        self._db.text_factory = bytes

    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        cursor = await self._execute("SELECT seq, state FROM games_storedtable WHERE code = ?", code)
        for seq, state in cursor.fetchall():
            return read(seq, state)
        raise Gone

    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        while not self._may_write.is_set():
            await self._may_write.wait()
        if ends_round(before, after):
            return await self._commit_with_replay(code, seq, after)
        return (await self._execute(_UPDATE, stored.dump(after), after.played, code, seq)).rowcount == 1

    async def _commit_with_replay(self, code: str, seq: int, table: Table) -> bool:
        replay = replays.replay_of(code, table)
        values = [field.get_db_prep_save(getattr(replay, field.attname), connection) for field in _REPLAY_FIELDS]
        await self._execute("BEGIN IMMEDIATE")
        try:
            cursor = self._try(_UPDATE, (stored.dump(table), table.played, code, seq))
            if won := bool(cursor and cursor.rowcount):
                self._try(_KEEP_REPLAY, tuple(values))
            if not self._try("COMMIT", ()):
                raise Unavailable("database is locked", "database")
        finally:
            if self._db.in_transaction:
                self._try("ROLLBACK", ())
        return won

    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        cursor = await self._execute(
            "SELECT known.key FROM json_each(?) known LEFT JOIN games_storedtable ON code = known.key"
            " WHERE seq IS NOT known.value",
            json.dumps(known),
        )
        return [code.decode() for (code,) in cursor.fetchall()]

    @contextmanager
    def moves_held(self) -> Iterator[None]:
        self._may_write.clear()
        try:
            yield
        finally:
            self._may_write.set()

    async def close(self) -> None:
        self._db.close()

    async def _execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        if cursor := self._try(sql, values):
            return cursor
        began = time.monotonic()
        with ahead_of_other_writes() as first:
            while (waited := time.monotonic() - began) < _BUSY_SECONDS:
                if first and waited < _SHORT_WRITE:
                    # Every move needs this lock, and its holder finishes soonest with the interpreter to itself.
                    time.sleep(0.0002)  # noqa: ASYNC251
                else:
                    await asyncio.sleep(0.001)
                if cursor := self._try(sql, values):
                    return cursor
        raise Unavailable("database is locked", "database")

    def _try(self, sql: str, values: tuple[object, ...]) -> sqlite3.Cursor | None:
        """None while another connection has the write lock."""
        try:
            return self._db.execute(sql, values)
        except sqlite3.Error as error:
            kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if kind == sqlite3.SQLITE_BUSY:
                return None
            raise (FateUnknown if kind == sqlite3.SQLITE_IOERR else Unavailable)(str(error), "database") from error
