"""What makes an upgrade dull: no other release is running, and there is a way back."""

import time
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from games.housekeeping import counted_time
from games.housekeeping.cleanup import UPGRADE_BACKUP
from games.models import Fact, Worker

from . import VERSION, backups, set_up

_LEASE_PATIENCE = 7  # seconds, which outlasts the lease of a server that has just been killed
_REPORT_PATIENCE = 6  # seconds, in which a server of any release before 2.0.0 reports again
_STILL_RUNNING = (
    f"A server of an earlier release is still running on this database, so Speed {VERSION} has not upgraded it."
    " Stop `speedsite serve` on every machine that uses this database, then start this one again. Nothing was changed."
)


def has_data() -> bool:
    return Worker._meta.db_table in connection.introspection.table_names()


def refuse_beside_other_servers() -> None:
    if settings.REDIS_URL:
        deadline = time.monotonic() + _LEASE_PATIENCE
        while set_up.redis_has_leases():
            if time.monotonic() > deadline:
                raise CommandError(_STILL_RUNNING)
            time.sleep(0.2)
    # The other server may have no Redis, or another one. A worker that was killed leaves a report that stands still.
    reports = Worker.objects.live().values_list("id", "seen_at")
    before, deadline = set(reports.all()), time.monotonic() + _REPORT_PATIENCE
    while before and time.monotonic() < deadline:
        time.sleep(0.2)
        now = set(reports.all())
        if now - before:
            raise CommandError(_STILL_RUNNING)
        before = now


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
