"""The stored table that a room or a save slot holds."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db import models, transaction
from django.db.models import Q

from ..codes import new_code
from . import clock
from .workers import Connection


class StoredTableQuerySet(models.QuerySet["StoredTable"]):
    def lock(self, codes: Iterable[str]) -> list[str]:
        """The one order of locks: tables by their codes, and only then the rows that hang from them."""
        return list(self.filter(code__in=codes).order_by("code").select_for_update().values_list("code", flat=True))

    def renew(self, codes: Iterable[str]) -> None:
        """Count this moment as activity at those tables."""
        with transaction.atomic():
            self.filter(code__in=self.lock(codes)).update(last_active=clock.now())


class StoredTable(models.Model):
    """What rooms and save slots share. With Redis, `state` is a checkpoint."""

    code = models.CharField(primary_key=True, max_length=32, default=new_code, editable=False)
    state = models.TextField(editable=False)
    seq = models.BigIntegerField(default=0, editable=False)
    epoch = models.IntegerField(default=0, editable=False)
    played = models.BooleanField(default=False, editable=False)
    due_at = models.BigIntegerField(
        null=True, editable=False, help_text="When a clock runs out, in milliseconds of the tables' time."
    )
    created_at = models.DateTimeField(default=clock.now, editable=False, db_index=True)
    # Every move writes this, and an index on it would add a page to each sync.
    last_active = models.DateTimeField("last activity", default=clock.now, editable=False)

    objects = StoredTableQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="running_clocks")]

    def __str__(self) -> str:
        return self.code


def idle_for(days: float, now: datetime) -> Q:
    in_use = Connection.objects.live().filter(table__isnull=False).values("table")
    return Q(last_active__lt=now - timedelta(days=days)) & ~Q(pk__in=in_use)


def parties_in_use() -> models.QuerySet[Connection, Any]:
    """Their codes. A notice in a forgotten tab has a socket too, so the party's own page must have been open lately."""
    return Connection.objects.live().filter(party__last_active__gt=clock.now() - timedelta(days=1)).values("party")
