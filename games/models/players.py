"""What is kept about a browser itself."""

from django.db import models

from . import clock


class Player(models.Model):
    """It has a row only once it has a name."""

    browser = models.CharField(primary_key=True, max_length=64)
    name = models.TextField(blank=True)
    set_at = models.DateTimeField(default=clock.now)

    def __str__(self) -> str:
        return self.name
