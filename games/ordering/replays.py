"""Keeping a finished round. Plain SQL, since this is part of a round's last move."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TypeAlias

from django.db import connection

from ..codes import as_code
from ..engine.stored import FORMAT
from ..engine.table import Mode, Table
from ..models import clock

INSERT = """
    INSERT INTO games_replay (
        id, format, record, mode, level, pace_ms, day, room, ended, winner, time_ms, pauses,
        first_browser, second_browser, finished_at, figures
    ) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, '[]') ON CONFLICT DO NOTHING
"""

Row: TypeAlias = tuple[str | int | None, ...]


def replay_id(code: str, table: Table) -> str:
    """Known to the table once its round is over, and useless for finding the room."""
    return as_code(sha256(f"{code} {table.round} {table.record}".encode()).digest())


def row(code: str, table: Table) -> Row:
    easiest = table.easiest or table.opponent
    level = (easiest.name, easiest.pace_ms) if table.mode is Mode.COMPUTER else ("", None)
    room = code if table.mode is Mode.ONLINE else ""
    result = table.outcome.ended, table.outcome.winner, table.clock, table.pauses
    browsers = (sitter.browser for sitter in table.sitters)
    # Django keeps every connection in UTC, and SQLite's times without a zone.
    now = str(clock.now().replace(tzinfo=None))
    what = replay_id(code, table), FORMAT, table.record, table.mode.value
    return *what, *level, table.day, room, *result, *browsers, now


def keep(rows: Sequence[Row]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(INSERT, rows)
