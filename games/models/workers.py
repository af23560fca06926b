"""The server processes, and the sockets that they have open."""

import time
from datetime import timedelta
from typing import Self

from django.db import models

from . import clock

REPORT_EVERY = timedelta(seconds=120)  # at the least. A worker also reports when its counters have changed.
WORKER_SILENCE = REPORT_EVERY + timedelta(seconds=30)
LOOK_SECONDS = 4  # A worker that shares its database over a network looks this often whether its report is asked for.


class WorkerQuerySet(models.QuerySet["Worker"]):
    def live(self) -> Self:
        now = clock.now()
        # A report from far ahead was made under a wrong clock.
        return self.filter(seen_at__range=(now - WORKER_SILENCE, now + timedelta(minutes=10)))

    def mark_lapsed(self) -> None:
        self.update(seen_at=clock.now() - 2 * WORKER_SILENCE)

    def answering(self) -> list[str]:
        """Make these workers' reports overdue, and wait until one reports, or until all have had time to."""
        asked = Worker.objects.filter(id__in=list(self.values_list("id", flat=True)))
        overdue, deadline = clock.now() - REPORT_EVERY, time.monotonic() + LOOK_SECONDS + 1.5
        if not asked.update(seen_at=overdue):
            return []
        while time.monotonic() < deadline:
            clock.sleep(0.2)
            if answered := list(asked.filter(seen_at__gt=overdue).values_list("id", flat=True)):
                return answered
        return []


class Worker(models.Model):
    """A server process's report, which is marked as lapsed when its lease is.

    The lease decides whether a worker lives. This copy lets a query leave out a dead worker's sockets.
    """

    id = models.CharField(primary_key=True, max_length=32)
    seen_at = models.DateTimeField(default=clock.now)
    counters = models.JSONField(default=dict)
    alone_at = models.CharField(max_length=64, blank=True, help_text="Without Redis: its machine and folder.")
    failing = models.CharField(max_length=16, blank=True, help_text="The store that cannot take a move.")

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.id


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def live(self) -> Self:
        return self.filter(worker__in=Worker.objects.live())


class Connection(models.Model):
    """An open socket: the one record of who is here. Play does not depend on it, so it is written a moment later."""

    class Kind(models.TextChoices):
        TABLE = "table"
        PARTY = "party"
        SEARCH = "search"
        NOTICES = "notices"

    id = models.CharField(primary_key=True, max_length=64)
    worker = models.ForeignKey(Worker, models.CASCADE)
    kind = models.CharField(max_length=7, choices=Kind, default=Kind.TABLE)
    player = models.CharField(max_length=64, db_index=True)
    device = models.CharField(max_length=64)
    address = models.CharField(max_length=32, db_index=True)
    since = models.DateTimeField(default=clock.now)
    table = models.ForeignKey("StoredTable", models.CASCADE, related_name="connections", null=True)
    seat = models.PositiveSmallIntegerField(null=True)
    party = models.ForeignKey("Party", models.CASCADE, related_name="connections", null=True)
    found = models.ForeignKey(
        "StoredTable", models.CASCADE, related_name="+", null=True, help_text="The room that a search has led to."
    )

    objects = ConnectionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["since"], condition=models.Q(kind="search"), name="searches")]

    def __str__(self) -> str:
        return self.id
