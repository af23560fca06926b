"""Deleting what has expired. Shared by the command, the hourly job and the admin panel."""

import logging
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize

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
    Listener,
    Party,
    Player,
    Quota,
    Replay,
    ReplayQuerySet,
    Room,
    SaveSlot,
    SeatRequest,
    Seeker,
    StoredTable,
    Worker,
    clock,
)
from ..ordering import forget
from ..replays import progress

logger = logging.getLogger(__name__)

BATCH = 20
_REST = 2  # times as long as a batch took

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


def clean_up(room_days: float = ROOM_DAYS, dry_run: bool = False) -> dict[str, int]:
    """How many of each kind were deleted, or would be."""
    now = clock.now()
    expired: dict[str, QuerySet[Any]] = {
        "room": Room.objects.expired(room_days),
        "party": Party.objects.expired(room_days),
        "save slot": SaveSlot.objects.expired(),
        "replay": Replay.objects.filter(finished_at__lt=now - timedelta(days=REPLAY_DAYS)),
    }
    if dry_run:
        return {name: rows.count() for name, rows in expired.items()}
    delete_rows(Quota.objects.filter(resets_at__lt=now))
    for model in (Handover, SeatRequest, DeviceLink):
        delete_rows(model.objects.filter(expires_at__lt=now))
    delete_rows(Listener.objects.exclude(worker__in=Worker.objects.values("id")))
    delete_rows(Seeker.objects.filter(seen_at__lt=now - timedelta(days=1)))
    retire(Worker.objects.filter(seen_at__lt=now - timedelta(days=1)))
    # A best outlives its replay, so none goes unread.
    while progress.read_some(expired["replay"]) and not stopping.wait(0.02):
        pass
    DailyCount.store_noted()
    if stopping.is_set():
        return {}
    _forget_progress(now - timedelta(days=SAVE_DAYS))
    deleted = {name: delete_rows(rows) for name, rows in expired.items()}
    Fact("cleanup", {"at": now.isoformat(), "deleted": in_words(deleted)}).save()
    return deleted


def _forget_progress(before: datetime) -> None:
    """Of browsers that have kept nothing for as long as their cookie lasts."""

    def known(player: str) -> Q:
        kept = (SaveSlot, "owner"), (Replay, "first_player"), (Replay, "second_player")
        return Q(*(Exists(rows.objects.filter(**{field: OuterRef(player)})) for rows, field in kept), _connector=Q.OR)

    delete_rows(Best.objects.filter(~known("player"), set_at__lt=before))
    delete_rows(Player.objects.filter(~known("id"), set_at__lt=before))
    delete_rows(DailyFinish.objects.filter(~known("player"), day__lt=before.date().isoformat()))


def retire(workers: QuerySet[Worker]) -> None:
    """Forget workers that have ended, and their sockets."""
    for worker in workers.values_list("id", flat=True):
        with transaction.atomic():
            StoredTable.objects.lock(Connection.objects.filter(worker=worker).values_list("table", flat=True))
            Worker.objects.filter(id=worker).delete()


def counted(count: int, name: str) -> str:
    return f"{count} {name}{pluralize(count)}".replace("partys", "parties")


def in_words(deleted: dict[str, int]) -> str:
    return ", ".join(counted(count, name) for name, count in deleted.items())
