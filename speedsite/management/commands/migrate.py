from contextlib import ExitStack
from typing import Any

from django.core.management.commands import migrate
from django.db import connection, transaction

from speedsite import upgrade

_ADVISORY_LOCK = 0x5EEE


class Command(migrate.Command):
    """Django's own, with the guards of an upgrade around it. On PostgreSQL it is one transaction."""

    def handle(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
        elif upgrade.is_due():
            with upgrade.with_no_other_server():
                if backup := upgrade.back_up_first():
                    self.stdout.write(f"Before upgrading, the database was backed up to {backup}.")
                self._migrate(*args, **options)
        else:
            self._migrate(*args, **options)

    def _migrate(self, *args: Any, **options: Any) -> None:
        with ExitStack() as stack:
            if connection.vendor == "postgresql":
                stack.enter_context(transaction.atomic())
                with connection.cursor() as cursor:
                    # The lock belongs to the transaction, since a pooler would keep a session's for ever.
                    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
                    # A forgotten session that holds a table ends the start with an error, rather than hanging it.
                    cursor.execute("SET LOCAL lock_timeout = '60s'")
            super().handle(*args, **options)
            upgrade.note_done()

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        if action == "apply_success" and connection.vendor == "postgresql":
            # PostgreSQL cannot alter a table while checks of rows that an earlier migration changed are put off.
            connection.check_constraints()
        super().migration_progress_callback(action, migration, fake)
