"""What the site keeps about itself."""

from collections import Counter, deque
from contextlib import suppress
from datetime import date, timedelta
from typing import Self

from django.db import models
from django.db.models import F

from . import clock


class QuotaQuerySet(models.QuerySet["Quota"]):
    """A window that ends further off than `longest` began under a wrong clock, and counts as ended."""

    def current(self, longest: timedelta) -> Self:
        return self.filter(resets_at__range=(clock.now(), clock.now() + longest))

    def ended(self, longest: timedelta) -> Self:
        return self.exclude(resets_at__range=(clock.now(), clock.now() + longest))


class Quota(models.Model):
    """How much of a limit has been used in its current window."""

    name = models.CharField(primary_key=True, max_length=64)
    used = models.IntegerField(default=0)
    resets_at = models.DateTimeField()

    objects = QuotaQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class Fact(models.Model):
    """Something that the site notes about itself: its id, its last cleanup."""

    name = models.CharField(primary_key=True, max_length=32)
    value = models.JSONField()

    def __str__(self) -> str:
        return self.name


_unstored: deque[tuple[date, str, int]] = deque()


class DailyCount(models.Model):
    """How often something happened on a day, in UTC. It names nobody, and outlives the cleanup."""

    day = models.DateField()
    name = models.CharField(max_length=32)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "name"], name="one_count_a_day")]

    def __str__(self) -> str:
        return f"{self.name} on {self.day}"

    @staticmethod
    def note(name: str, count: int = 1, day: date | None = None) -> None:
        """In memory, so that counting adds no write to a visit. A process that is killed loses a few seconds' worth."""
        if count:
            _unstored.append((day or clock.now().date(), name, count))

    @staticmethod
    def store_noted() -> None:
        noted = Counter[tuple[date, str]]()
        with suppress(IndexError):  # It is empty.
            while True:
                day, name, count = _unstored.popleft()
                noted[day, name] += count
        for (day, name), count in noted.items():
            row = DailyCount.objects.filter(day=day, name=name)
            if not row.update(count=F("count") + count):
                DailyCount.objects.bulk_create([DailyCount(day=day, name=name)], ignore_conflicts=True)
                row.update(count=F("count") + count)
