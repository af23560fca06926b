"""What the site keeps about itself."""

from django.db import models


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

    def __str__(self) -> str:
        return self.name
