"""Commits each table's changes in one order: in the database, or in Redis for several workers."""

from collections.abc import Sequence

from django.conf import settings
from django.db import DatabaseError, connection

from . import redis_keys
from .base import Ordering
from .embedded import DatabaseOrdering, SqliteOrdering
from .hosted import RedisOrdering


def new_ordering(worker: str) -> Ordering:
    if settings.REDIS_URL:
        return RedisOrdering(worker, settings.REDIS_URL)
    return SqliteOrdering(worker) if connection.vendor == "sqlite" else DatabaseOrdering(worker)


def forget(codes: Sequence[str]) -> None:
    """Follow the deletion of these tables from the database."""
    if settings.REDIS_URL and codes:
        redis_keys.delete(settings.REDIS_URL, codes)


def silent_store() -> str | None:
    """The name of a store that does not answer, if there is one."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return "database"
    return "redis" if settings.REDIS_URL and not redis_keys.answers(settings.REDIS_URL) else None
