"""The server's copies of solo games, and the daily deal's one try."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Q

from ..engine.table import Mode
from . import clock
from .lifetimes import SAVE_DAYS
from .tables import StoredTable, idle_for


class SaveSlotQuerySet(models.QuerySet["SaveSlot"]):
    def expired(self, now: datetime | None = None) -> Self:
        now = now or clock.now()
        short_lived = Q(played=False) | ~Q(day="")
        # A daily deal can be finished on the day after its own, wherever its player is.
        still_open = Q(day__in=[(now + timedelta(days=days)).date().isoformat() for days in range(-2, 2)])
        return self.filter(idle_for(SAVE_DAYS, now) | (short_lived & ~still_open & idle_for(1, now)))


class SaveSlot(StoredTable):
    owner = models.CharField(max_length=64, help_text="A device, or for a daily deal a player.")
    mode = models.CharField(max_length=8, choices=[(mode.value, mode.value) for mode in Mode])
    day = models.CharField(max_length=10, blank=True, help_text="The date, for a daily deal.")
    zone = models.SmallIntegerField(default=0, help_text="Where a daily deal is played, in minutes east of UTC.")

    objects = SaveSlotQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "mode", "day"], name="one_slot_per_owner")]
