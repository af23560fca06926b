"""Browsers that are waiting for a stranger."""

from django.db import models

from . import clock
from .tables import Room


class Seeker(models.Model):
    """A browser that is waiting for a stranger."""

    browser = models.CharField(primary_key=True, max_length=64)
    since = models.DateTimeField(default=clock.now)
    seen_at = models.DateTimeField(default=clock.now, db_index=True)
    room = models.ForeignKey(Room, models.CASCADE, null=True)
    connection = models.CharField(
        max_length=64, blank=True, db_default="", db_index=True, help_text="Empty if it polls."
    )

    def __str__(self) -> str:
        return f"waiting since {self.since}"
