"""The server processes, and the sockets that they have open."""

from datetime import timedelta
from typing import Self

from django.db import models

from . import clock

WORKER_SILENCE = timedelta(seconds=30)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def live(self) -> Self:
        now = clock.now()
        # A report from far ahead was made under a wrong clock.
        return self.filter(seen_at__range=(now - WORKER_SILENCE, now + timedelta(minutes=10)))

    def mark_lapsed(self) -> None:
        self.update(seen_at=clock.now() - 2 * WORKER_SILENCE)


class Worker(models.Model):
    """A server process's report, written every few seconds and marked as lapsed when its lease is.

    The lease decides whether a worker lives. This copy lets a query leave out a dead worker's sockets.
    """

    id = models.CharField(primary_key=True, max_length=32)
    seen_at = models.DateTimeField(default=clock.now)
    counters = models.JSONField(default=dict)
    alone_at = models.CharField(
        max_length=64, blank=True, db_default="", help_text="Without Redis: its machine and folder."
    )
    failing = models.CharField(max_length=16, blank=True, db_default="", help_text="The store that cannot take a move.")

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.id


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def live(self) -> Self:
        return self.filter(worker__in=Worker.objects.live())


class Connection(models.Model):
    """An open socket, for the cleanup, the admin panel and the limits. Play does not depend on it."""

    id = models.CharField(primary_key=True, max_length=64)
    worker = models.ForeignKey(Worker, models.CASCADE)
    table = models.ForeignKey("StoredTable", models.CASCADE, related_name="connections")
    seat = models.PositiveSmallIntegerField(null=True)
    address = models.CharField(max_length=32, db_index=True)

    objects = ConnectionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.id


class ListenerQuerySet(models.QuerySet["Listener"]):
    def live(self) -> Self:
        return self.filter(worker__in=Worker.objects.live().values("id"))


class Listener(models.Model):
    """An open socket on a party, which is how its browser is known to be here."""

    id = models.CharField(primary_key=True, max_length=64)
    # These are not foreign keys, since the last release deletes workers and parties without knowing of this table.
    worker = models.CharField(max_length=32)
    party = models.CharField(max_length=32, db_index=True)
    player = models.CharField(max_length=64, db_index=True)

    objects = ListenerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.id
