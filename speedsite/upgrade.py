"""What makes an upgrade dull: no other release is running, and there is a way back."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from games.housekeeping import counted_time
from games.housekeeping.cleanup import UPGRADE_BACKUP
from games.models import Fact, Worker

from . import VERSION, backups, schema, set_up

_LEASE_PATIENCE = 7  # seconds, which outlasts the lease of a server that has just been killed
_REPORT_PATIENCE = 6  # seconds, in which a server of any release before 2.0.0 reports again
_STILL_RUNNING = (
    f"A server of an earlier release is still running on this database, so Speed {VERSION} has not upgraded it."
    " Stop `speedsite serve` on every machine that uses this database, then start this one again. Nothing was changed."
)


def is_due() -> bool:
    """A new database needs migrating too, but has nothing to lose."""
    return not schema.is_current() and Worker._meta.db_table in connection.introspection.table_names()


@contextmanager
def with_no_other_server() -> Iterator[None]:
    with set_up.hold_database(alone=True, otherwise=_STILL_RUNNING) if set_up.sqlite_file() else nullcontext():
        # A server of this release that started a moment sooner has done the upgrade, and is no reason to refuse.
        if (_leases_go_on() or _workers_report()) and is_due():
            raise CommandError(_STILL_RUNNING)
        yield


def _leases_go_on() -> bool:
    deadline = time.monotonic() + _LEASE_PATIENCE
    while settings.REDIS_URL and set_up.redis_has_leases():
        if time.monotonic() > deadline:
            return True
        time.sleep(0.2)
    return False


def _workers_report() -> bool:
    """The other server may have no Redis, or another one. A killed worker leaves a report that stands still."""
    if schema.stored_version():
        return not set_up.sqlite_file() and bool(Worker.objects.live().answering())
    # Before 2.0.0 workers reported unasked, and the first release took no lock on its file.
    reports = Worker.objects.live().values_list("id", "seen_at")
    before, deadline = set(reports.all()), time.monotonic() + _REPORT_PATIENCE
    while before and time.monotonic() < deadline:
        time.sleep(0.2)
        now = set(reports.all())
        if now - before:
            return True
        before = now
    return False


def back_up_first() -> Path | None:
    """Only SQLite is ours to copy. The name has the last migration, so a second try never replaces the first copy."""
    if not set_up.sqlite_file():
        return None
    last = max(name for app, name in MigrationRecorder(connection).applied_migrations() if app == "games")
    target: Path = settings.SPEED_DATA_DIR / UPGRADE_BACKUP.format(VERSION, last[:4])
    backups.back_up(target)
    return target


def note_done() -> None:
    if Fact._meta.db_table in connection.introspection.table_names():  # `migrate` can also go backwards.
        Fact("version", VERSION).save()
        counted_time.begin()
