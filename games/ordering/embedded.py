"""One process orders the moves, and the database is the store. Tables that change together share a commit."""

import json
import sqlite3
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db import Error, connection, transaction

from ..engine import stored
from ..engine.table import Table
from ..models import StoredTable, clock
from . import replays
from .base import FateUnknown, Gone, Ordering, Snapshot, Unavailable, due_time, ends_round, read
from .batches import Batches
from .database import DatabaseThreads, TooSlow, in_database
from .sqlite_writer import Row, SqliteWriter

_for_moves = DatabaseThreads(2)  # so that no move queues behind newcomers


class _Commit(NamedTuple):
    code: str
    seq: int
    table: Table
    ends_round: bool


class DatabaseOrdering(Ordering):
    """Through the ORM, for any database."""

    def __init__(self, worker: str) -> None:
        super().__init__(worker)
        self._loads: Batches[str, tuple[int, str | bytes]] = Batches(self._load_all, threads=_for_moves)
        self._commits: Batches[_Commit, bool] = Batches(_commit_all, threads=_for_moves)

    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        return read(*await self._loads(code))

    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        try:
            return await self._commits(_Commit(code, seq, after, ends_round(before, after)))
        except TooSlow as error:
            raise FateUnknown(error.reason, "database") from error

    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        rows = StoredTable.objects.filter(code__in=list(known)).values_list("code", "seq")
        seqs = await in_database(lambda: dict(rows))
        return [code for code, seq in known.items() if seqs.get(code) != seq]

    def _load_all(self, codes: list[str]) -> list[tuple[int, str | bytes] | Gone]:
        rows = StoredTable.objects.filter(code__in=codes).values_list("code", "seq", "state")
        found = {code: (seq, state) for code, seq, state in rows}
        return [found.get(code) or Gone() for code in codes]


def _commit_all(commits: list[_Commit]) -> list[bool]:
    committing = False
    try:
        with transaction.atomic():
            # By their codes, which is the order of locks.
            in_order = sorted(enumerate(commits), key=lambda numbered: numbered[1].code)
            stood = {number: _commit(each) for number, each in in_order}
            committing = True
    except Error as error:
        if committing:
            raise FateUnknown(str(error), "database") from error
        raise
    return [stood[number] for number in range(len(commits))]


def _commit(commit: _Commit) -> bool:
    table = commit.table
    stood = StoredTable.objects.filter(code=commit.code, seq=commit.seq).update(
        seq=commit.seq + 1,
        state=stored.dump(table),
        played=table.played,
        due_at=due_time(table),
        last_active=clock.now(),
    )
    if stood and commit.ends_round:
        replays.keep_rounds([(commit.code, table)])
    return stood == 1


class SqliteOrdering(DatabaseOrdering):
    """In plain SQL, which saves the ORM's work on each move. The event loop never touches the file."""

    def __init__(self, worker: str) -> None:
        super().__init__(worker)
        path = connection.settings_dict["NAME"]
        self._writer = SqliteWriter()
        self._reader = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._reader.text_factory = bytes  # A damaged state may not be text.
        self._reading = threading.Lock()

    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        row = Row(code=code, seq=seq, state=stored.dump(after), played=after.played, due_at=due_time(after))
        return await self._writer.write(row, ended=after if ends_round(before, after) else None)

    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        rows = await _for_moves(
            self._select,
            "SELECT known.key FROM json_each(?) known LEFT JOIN games_storedtable ON code = known.key"
            " WHERE seq IS NOT known.value",
            known,
        )
        return [code.decode() for (code,) in rows]

    async def close(self) -> None:
        await self._writer.close()
        with self._reading:
            self._reader.close()

    def _load_all(self, codes: list[str]) -> list[tuple[int, str | bytes] | Gone]:
        sql = "SELECT code, seq, state FROM games_storedtable WHERE code IN (SELECT value FROM json_each(?))"
        found = {code.decode(): (seq, state) for code, seq, state in self._select(sql, codes)}
        return [found.get(code) or Gone() for code in codes]

    def _select(self, sql: str, argument: object) -> list[Any]:
        try:
            with self._reading:
                return self._reader.execute(sql, [json.dumps(argument)]).fetchall()
        except sqlite3.Error as error:
            raise Unavailable(str(error), "database") from error
