import time
from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import OperationalError, connection, transaction
from psycopg.errors import DeadlockDetected, LockNotAvailable

_ADVISORY_LOCK = 0x5EEE
_TRIES = 100


class Command(migrate.Command):
    """Django's own. On PostgreSQL it is one transaction, which gives way to servers that are still running."""

    def handle(self, *args: Any, **options: Any) -> None:
        if connection.vendor != "postgresql":
            super().handle(*args, **options)
            return
        for _ in range(_TRIES):
            try:
                with transaction.atomic(), connection.cursor() as cursor:
                    # The lock belongs to the transaction, since a pooler would keep a session's for ever.
                    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
                    # Well under the second after which PostgreSQL ends a deadlock, perhaps at a player's cost.
                    cursor.execute("SET LOCAL lock_timeout = '200ms'")
                    super().handle(*args, **options)
                    return
            except OperationalError as error:
                if not isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
                    raise
            time.sleep(0.4)
        raise CommandError("The database stayed too busy to migrate. Stop whatever holds its tables, and try again.")
