"""Bringing the database up to date, safely when several processes start together."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


@contextmanager
def one_at_a_time() -> Iterator[None]:
    with (settings.SPEED_DATA_DIR / "start.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def migrate() -> None:
    with one_at_a_time():
        if not _is_current():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def require_current() -> None:
    if not _is_current():
        raise CommandError("The database is new, or of an earlier release. Run `speedsite migrate` first.")


def _is_current() -> bool:
    if connection.vendor == "postgresql":
        # The pool would hide the reason behind its own timeout.
        psycopg.connect(**connection.get_connection_params()).close()
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
