"""The time of day that is stored and compared. With PostgreSQL it is the database's, which all servers share."""

import select
import time
from datetime import UTC, datetime

from django.db import connection
from django.utils import timezone

# Asked once: on the event loop, each task that touches `connection` is given one of its own.
ON_POSTGRES = connection.vendor == "postgresql"

_offset: float | None = None  # from this process's steady clock to the database's


def now() -> datetime:
    if not ON_POSTGRES:
        return timezone.now()
    return datetime.fromtimestamp(time.monotonic() + (_offset or follow_database()), UTC)


def sleep(seconds: float) -> None:
    """Like `time.sleep`, which fails under libfaketime, the usual way to try a server with a wrong date."""
    select.select([], [], [], seconds)


def follow_database() -> float:
    """A server calls this every few seconds, so that `now` never has to ask."""
    global _offset
    if ON_POSTGRES:
        with connection.cursor() as cursor:
            cursor.execute("SELECT clock_timestamp()")
            _offset = cursor.fetchone()[0].timestamp() - time.monotonic()
    return _offset or 0
