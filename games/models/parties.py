"""A party, its members, their matches and the results."""

from datetime import timedelta
from typing import Self

from django.db import models
from django.urls import reverse

from ..codes import new_code
from . import clock
from .lifetimes import ROOM_DAYS


class PartyQuerySet(models.QuerySet["Party"]):
    def expired(self, days: float = ROOM_DAYS) -> Self:
        return self.filter(last_active__lt=clock.now() - timedelta(days=days))


class Party(models.Model):
    code = models.CharField(primary_key=True, max_length=32, default=new_code, editable=False)
    host = models.CharField(max_length=64, editable=False)
    language = models.CharField(max_length=8, editable=False)
    strict = models.BooleanField(default=True, editable=False)
    stage = models.PositiveSmallIntegerField(default=0, editable=False)  # 0 until the start
    finished = models.BooleanField(default=False, editable=False)
    draw = models.CharField(max_length=32, default=new_code, editable=False)  # seeds the order of the first stage
    host_seen_at = models.DateTimeField(default=clock.now, editable=False)
    last_active = models.DateTimeField("last activity", default=clock.now, editable=False)

    objects = PartyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "parties"

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("party", args=[self.code])


class Member(models.Model):
    party = models.ForeignKey(Party, models.CASCADE, related_name="members")
    browser = models.CharField(max_length=64, db_index=True)
    name = models.TextField()
    late = models.BooleanField(default=False, help_text="Came after the start, and plays outside the title.")
    removed = models.BooleanField(default=False)
    keeps_place = models.BooleanField(db_default=False, help_text="Was removed only after the party had ended.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["party", "browser"], name="one_member_per_browser")]

    def __str__(self) -> str:
        return self.name


class Match(models.Model):
    """Two members and their room, or one member who sits the stage out."""

    party = models.ForeignKey(Party, models.CASCADE, related_name="matches")
    stage = models.PositiveSmallIntegerField()
    first = models.ForeignKey(Member, models.CASCADE, related_name="+")
    second = models.ForeignKey(Member, models.CASCADE, related_name="+", null=True)
    room = models.CharField(max_length=32, blank=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "first"], name="one_match_a_stage")]

    def __str__(self) -> str:
        return f"a match of stage {self.stage}"


class Result(models.Model):
    """Written once, by whichever process sees the match end first."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True)
    winner = models.PositiveSmallIntegerField(help_text="A seat.")
    how = models.CharField(max_length=12, help_text="As a round ended, or `lot` or `removed`.")
    margin = models.PositiveSmallIntegerField(default=0)
    replay = models.CharField(max_length=32, blank=True)
    at = models.DateTimeField(default=clock.now)

    def __str__(self) -> str:
        return f"the result of {self.match}"
