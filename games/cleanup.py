"""Deleting what has expired. Shared by the command, the hourly timer and the admin panel."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from .models import (
    REPLAY_DAYS,
    ROOM_DAYS,
    Handover,
    Quota,
    Replay,
    Room,
    SaveSlot,
    Seeker,
    StoredTable,
    Worker,
)
from .ordering import forget

BATCH = 200


def delete_rows(rows: QuerySet[Any]) -> int:
    """Delete in short transactions, so that moves are never kept waiting. Tables leave Redis too."""
    model = StoredTable if issubclass(rows.model, StoredTable) else rows.model
    deleted = 0
    while found := list(rows.values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            locked = list(model.objects.filter(pk__in=found).select_for_update().values_list("pk", flat=True))
            # Asked again under the lock: someone may have connected since.
            doomed = list(rows.filter(pk__in=locked).values_list("pk", flat=True))
            model.objects.filter(pk__in=doomed).delete()
        if model is StoredTable:
            forget(doomed)
        deleted += len(doomed)
    return deleted


def clean_up(room_days: float = ROOM_DAYS, dry_run: bool = False) -> dict[str, int]:
    """How many rooms, save slots and replays were deleted, or would be."""
    now = timezone.now()
    expired: dict[str, QuerySet[Any]] = {
        "room": Room.objects.expired(room_days),
        "save slot": SaveSlot.objects.expired(),
        "replay": Replay.objects.filter(finished_at__lt=now - timedelta(days=REPLAY_DAYS)),
    }
    if dry_run:
        return {name: rows.count() for name, rows in expired.items()}
    delete_rows(Quota.objects.filter(resets_at__lt=now))
    delete_rows(Handover.objects.filter(expires_at__lt=now))
    delete_rows(Seeker.objects.filter(seen_at__lt=now - timedelta(hours=1)))
    delete_rows(Worker.objects.filter(seen_at__lt=now - timedelta(days=1)))
    return {name: delete_rows(rows) for name, rows in expired.items()}
