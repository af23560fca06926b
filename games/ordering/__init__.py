"""Commits each table's changes in one order: in the database, or in Redis for several workers."""

from collections.abc import Sequence

from django.conf import settings
from django.db import connection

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
