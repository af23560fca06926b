"""Players, and the devices that stand for them."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models

from ..codes import digest
from . import clock
from .lifetimes import SAVE_DAYS


class PlayerQuerySet(models.QuerySet["Player"]):
    def expired(self, now: datetime | None = None) -> Self:
        """Those who have been away for as long as a key lasts."""
        return self.filter(seen_at__lt=(now or clock.now()) - timedelta(days=SAVE_DAYS))


class Player(models.Model):
    """A player has a row once they have a name, a finished round or a second device."""

    id = models.CharField(primary_key=True, max_length=64)
    name = models.TextField(blank=True)
    seen_at = models.DateTimeField(default=clock.now, db_index=True, help_text="Their last visit, to within a day.")

    objects = PlayerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class Device(models.Model):
    """A key that has been linked. A device that was never linked has no row."""

    id = models.CharField(primary_key=True, max_length=64, help_text="The hash of its key.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="devices")
    browser = models.CharField(max_length=40, blank=True, help_text="Its kind, such as `Firefox · Android`.")
    seen_at = models.DateTimeField(null=True, help_text="Empty until it visits, if it was linked before version 2.")

    def __str__(self) -> str:
        return self.browser


class DeviceLink(models.Model):
    """A link that makes another device stand for the same player. It works once."""

    token = models.CharField(primary_key=True, max_length=64, help_text="A hash.")
    device = models.CharField(max_length=64, db_index=True, help_text="The device that made it.")
    browser = models.CharField(max_length=40, blank=True, help_text="That device's kind of browser.")
    expires_at = models.DateTimeField()
    used_by = models.CharField(max_length=64, blank=True, db_index=True)

    def __str__(self) -> str:
        return "a link to a device"


class ForgottenDeviceQuerySet(models.QuerySet["ForgottenDevice"]):
    def of(self, device: str) -> Self:
        return self.filter(mark=digest(device))

    def expired(self, now: datetime | None = None) -> Self:
        return self.filter(at__lt=(now or clock.now()) - timedelta(days=SAVE_DAYS))


class ForgottenDevice(models.Model):
    """Its player was forgotten from another device, and it has yet to empty its own storage."""

    mark = models.CharField(primary_key=True, max_length=64, help_text="A hash of its id, so it leads to no other row.")
    at = models.DateTimeField(default=clock.now, db_index=True)

    objects = ForgottenDeviceQuerySet.as_manager()

    def __str__(self) -> str:
        return "a forgotten device"
