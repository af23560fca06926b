"""What is kept about a browser itself."""

from django.db import models

from . import clock


class Player(models.Model):
    """It has a row only once it has a name, or a second device."""

    id = models.CharField(primary_key=True, max_length=64)
    name = models.TextField(blank=True)
    former_browsers = models.JSONField(null=True, help_text="Who its linked devices were before.")
    set_at = models.DateTimeField(default=clock.now)

    def __str__(self) -> str:
        return self.name


class Device(models.Model):
    """A key that stands for a player other than itself. A device that was never linked has no row."""

    id = models.CharField(primary_key=True, max_length=64, help_text="The hash of its key.")
    player = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return "a linked device"


class DeviceLink(models.Model):
    """A link that gives another device this browser's key. Only the link's token can unseal that key."""

    token = models.CharField(primary_key=True, max_length=64, help_text="A hash.")
    player = models.CharField(max_length=64, db_index=True)
    sealed_key = models.BinaryField()
    expires_at = models.DateTimeField()
    used_by = models.CharField(max_length=64, blank=True, db_index=True)

    def __str__(self) -> str:
        return "a link to a device"
