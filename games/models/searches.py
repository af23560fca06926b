"""Browsers that are waiting for a stranger."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Left

from ..codes import CODE_LENGTH
from . import clock
from .rooms import Room
from .workers import Worker

POLL_SILENCE = timedelta(seconds=3)  # after which a program that polls has gone


class SeekerQuerySet(models.QuerySet["Seeker"]):
    def waiting(self, polled_since: datetime | None = None) -> Self:
        """Those who hold a socket, and the programs that have polled since then."""
        on_socket = Q(worker__in=Worker.objects.live().values("id"))
        # A program that has asked only once may be a stray request that was overtaken by its goodbye.
        polling = Q(connection="", seen_at__gt=polled_since) & Q(seen_at__gt=F("since")) if polled_since else Q()
        return self.alias(worker=Left("connection", CODE_LENGTH)).filter(on_socket | polling, room=None)


class Seeker(models.Model):
    """A browser that is waiting for a stranger."""

    player = models.CharField(primary_key=True, max_length=64)
    since = models.DateTimeField(default=clock.now)
    seen_at = models.DateTimeField(default=clock.now, db_index=True)
    room = models.ForeignKey(Room, models.CASCADE, null=True)
    connection = models.CharField(
        max_length=64, blank=True, db_default="", db_index=True, help_text="Empty if it polls."
    )

    objects = SeekerQuerySet.as_manager()

    def __str__(self) -> str:
        return f"waiting since {self.since}"
