"""What the site keeps about itself."""

from collections.abc import Mapping
from datetime import date

from django.db import models
from django.db.models import F
from django.db.models.functions import Now

from . import clock


class Quota(models.Model):
    """How much of a limit has been used in its current window."""

    name = models.CharField(primary_key=True, max_length=64)
    used = models.IntegerField(default=0)
    resets_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Fact(models.Model):
    """Something that the site notes about itself: its id, its last cleanup."""

    name = models.CharField(primary_key=True, max_length=32)
    value = models.JSONField()

    def __str__(self) -> str:
        return self.name


class Asset(models.Model):
    """A script or a stylesheet of any release, so that in a rolling upgrade every server can answer for it."""

    name = models.CharField(primary_key=True, max_length=200)
    text = models.TextField()
    shared_at = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return self.name


class DailyCountQuerySet(models.QuerySet["DailyCount"]):
    def add(self, counts: Mapping[str, int], day: date | None = None) -> None:
        day = day or clock.now().date()
        for name, count in sorted(counts.items()):
            row = self.filter(day=day, name=name)
            if count and not row.update(count=F("count") + count):
                self.bulk_create([DailyCount(day=day, name=name)], ignore_conflicts=True)
                row.update(count=F("count") + count)


class DailyCount(models.Model):
    """How often something happened on a day, in UTC. It names nobody, and outlives the cleanup."""

    day = models.DateField()
    name = models.CharField(max_length=32)
    count = models.PositiveIntegerField(default=0)

    objects = DailyCountQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "name"], name="one_count_a_day")]

    def __str__(self) -> str:
        return f"{self.name} on {self.day}"
