"""Deleting what has expired. Shared by the command, the hourly job and the admin panel."""

import logging
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.template.defaultfilters import pluralize

from .. import limits
from ..identity import store_visits
from ..models import (
    REPLAY_DAYS,
    ROOM_DAYS,
    SAVE_DAYS,
    Best,
    Connection,
    DailyCount,
    DailyFinish,
    DeviceLink,
    Fact,
    Handover,
    Party,
    Player,
    Replay,
    ReplayQuerySet,
    Room,
    SaveSlot,
    SeatRequest,
    StoredTable,
    Worker,
    clock,
)
from ..models.lifetimes import UPGRADE_BACKUP_DAYS
from ..models.players import ForgottenDevice
from ..ordering import forget
from ..parties.deleting import delete_parties
from ..replays import progress
from . import counted_time

logger = logging.getLogger(__name__)

BATCH = 20
UPGRADE_BACKUP = "before-{}-from-{}.sqlite3"  # in the data folder: the new version, and the last old migration
_REST = 2  # times as long as a batch took
_EVERY_SECONDS = 600
_CLEANUPS = limits.Limit("cleanup", 1, optional=False)  # an hour, across all workers

stopping = threading.Event()  # ends a cleanup between two batches


def delete_rows(rows: QuerySet[Any]) -> int:
    """In short transactions with rests between, so that moves are never kept waiting. Tables leave Redis too."""
    found, deleted = list(rows.order_by().values_list("pk", flat=True)), 0
    for start in range(0, len(found), BATCH):
        began = time.monotonic()
        deleted += _delete(rows.filter(pk__in=found[start : start + BATCH]), found[start : start + BATCH])
        if start + BATCH < len(found) and stopping.wait(min(1, (time.monotonic() - began) * _REST)):
            break
    return deleted


def _delete(rows: QuerySet[Any], keys: list[Any]) -> int:
    """`rows` is asked again under the lock: someone may have connected since."""
    if isinstance(rows, ReplayQuerySet):
        return rows.erase()
    if rows.model is Party:
        count = rows.count()
        delete_parties(rows)
        return count
    tables = issubclass(rows.model, StoredTable)
    with transaction.atomic():
        if tables:
            StoredTable.objects.lock(keys)
        # No other row is waited for, so these need no place in the order of locks.
        doomed = list((rows if tables else rows.select_for_update(skip_locked=True)).values_list("pk", flat=True))
        model: Any = StoredTable if tables else rows.model
        model.objects.filter(pk__in=doomed).delete()
    if tables:
        forget(doomed)
    return len(doomed)


def clean_up_if_due() -> float:
    """A server's part. Returns the seconds until it should be called again."""
    believed = counted_time.count()
    delete_rows(limits.ended_quotas())  # They hold hashes of addresses, so they never wait for a doubted date.
    if _CLEANUPS.take():
        deleted = clean_up(now=believed)
        if stopping.is_set():
            _CLEANUPS.give_back("")
        else:
            logger.info("Cleanup deleted %s", in_words(deleted))
    return _EVERY_SECONDS


def clean_up(room_days: float = ROOM_DAYS, dry_run: bool = False, now: datetime | None = None) -> dict[str, int]:
    """How many of each kind had expired by `now` and were deleted, or would be."""
    now = now or clock.now()
    expired: dict[str, QuerySet[Any]] = {
        "room": Room.objects.expired(room_days, now),
        "party": Party.objects.expired(room_days, now),
        "save slot": SaveSlot.objects.expired(now),
        "replay": Replay.objects.filter(finished_at__lt=now - timedelta(days=REPLAY_DAYS)),
        "player": Player.objects.expired(now),
    }
    if dry_run:
        return {name: rows.count() for name, rows in expired.items()}
    delete_rows(limits.ended_quotas())
    for model in (Handover, SeatRequest, DeviceLink):
        delete_rows(model.objects.filter(expires_at__lt=now))
    delete_rows(Session.objects.filter(expire_date__lt=now))
    retire(Worker.objects.filter(seen_at__lt=now - timedelta(minutes=30)))
    _delete_upgrade_backups(now - timedelta(days=UPGRADE_BACKUP_DAYS))
    # A best outlives its replay, so none goes unread.
    while progress.read_some(expired["replay"]) and not stopping.wait(0.02):
        pass
    DailyCount.store_noted()
    store_visits()
    if stopping.is_set():
        return {}
    deleted = {name: delete_rows(rows) for name, rows in expired.items()}
    _delete_what_absent_players_left(now)
    Fact("cleanup", {"at": clock.now().isoformat(), "deleted": in_words(deleted)}).save()
    return deleted


def _delete_upgrade_backups(before: datetime) -> None:
    """Nobody asked for them, and they would keep for ever what visitors have since had forgotten."""
    for backup in settings.SPEED_DATA_DIR.glob(UPGRADE_BACKUP.format("*", "*")):
        if backup.stat().st_mtime < before.timestamp():
            backup.unlink(missing_ok=True)


def _delete_what_absent_players_left(now: datetime) -> None:
    """A best goes only once its player has been away for as long as their cookie lasts, however old it is."""
    delete_rows(ForgottenDevice.objects.expired(now))
    before, has_player = now - timedelta(days=SAVE_DAYS), Exists(Player.objects.filter(id=OuterRef("player")))
    delete_rows(Best.objects.filter(~has_player, set_at__lt=before))
    delete_rows(DailyFinish.objects.filter(~has_player, day__lt=before.date().isoformat()))


def retire(workers: QuerySet[Worker]) -> None:
    """Forget workers that have ended, and their sockets."""
    for worker in workers.values_list("id", flat=True):
        with transaction.atomic():
            StoredTable.objects.lock(
                Connection.objects.filter(worker=worker).exclude(table=None).values_list("table", flat=True)
            )
            Worker.objects.filter(id=worker).delete()


def counted(count: int, name: str) -> str:
    return f"{count} {name}{pluralize(count)}".replace("partys", "parties")


def in_words(deleted: dict[str, int]) -> str:
    return ", ".join(counted(count, name) for name, count in deleted.items())
