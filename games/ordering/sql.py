"""Plain SQL, for the few statements that every arrival makes. Building one with the ORM costs more than a move."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection


def marks(values: Collection[object]) -> str:
    """Their placeholders, in brackets."""
    return f"({', '.join(['%s'] * len(values))})"


def run(statement: str, values: Collection[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, list(values))
        return cursor.fetchall() if cursor.description else []


def insert(into: str, rows: Sequence[Sequence[object]]) -> None:
    if rows:
        run(f"INSERT INTO {into} VALUES {', '.join(map(marks, rows))}", [value for row in rows for value in row])
