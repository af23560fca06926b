"""Bringing the database up to date, safely when several processes start together."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

_ADVISORY_LOCK = 0x5EED


@contextmanager
def one_at_a_time() -> Iterator[None]:
    with (settings.SPEED_DATA_DIR / "start.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def migrate() -> None:
    try:
        with one_at_a_time(), connection.cursor() as cursor:
            shared = connection.vendor == "postgresql"
            if shared:
                cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
            if shared:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
    except OperationalError as error:
        raise CommandError(f"Cannot use the database ({error}). Check DATABASE_URL and SPEED_DATA_DIR.") from None
    connection.close()
