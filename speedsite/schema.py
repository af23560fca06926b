"""Bringing the database up to date, safely when several processes start together."""

import fcntl
import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from . import VERSION


@contextmanager
def one_at_a_time() -> Iterator[None]:
    with (settings.SPEED_DATA_DIR / "start.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def migrate() -> None:
    with one_at_a_time():
        if not is_current():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def require_current() -> None:
    if not is_current():
        raise CommandError("The database is new, or of an earlier release. Run `speedsite migrate` first.")


def is_current() -> bool:
    """Raises CommandError if a later release has used the database."""
    if connection.vendor == "postgresql":
        # The pool would hide the reason behind its own timeout.
        with connection.wrap_database_errors:
            connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
    executor, stored = MigrationExecutor(connection), stored_version()
    unknown = executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys()
    if any(app == "games" for app, _ in unknown) or _as_numbers(stored) > _as_numbers(VERSION):
        later = f"Speed {stored}" if stored != VERSION else "a later Speed"
        raise CommandError(
            f"The database has been upgraded by {later}, and this is {VERSION}, which could damage it."
            " Install that release again, or restore the backup from before the upgrade."
        )
    return stored == VERSION and not executor.migration_plan(executor.loader.graph.leaf_nodes())


def stored_version() -> str:
    """Of the release that last migrated the database. Those before 2.0.0 did not say."""
    fact = apps.get_model("games", "Fact")
    if fact._meta.db_table not in connection.introspection.table_names():
        return ""
    return fact.objects.filter(name="version").values_list("value", flat=True).first() or ""


def _as_numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
