"""A party, its members, their matches and the results."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.urls import reverse

from ..codes import new_code
from . import clock
from .lifetimes import ROOM_DAYS

NAMELESS = "—"  # in place of the name of someone who was removed or forgotten


class PartyQuerySet(models.QuerySet["Party"]):
    def expired(self, days: float = ROOM_DAYS, now: datetime | None = None) -> Self:
        return self.filter(last_active__lt=(now or clock.now()) - timedelta(days=days))

    def calling(self, player: str) -> Self:
        """Those that may call this player to a match, from whatever page they are on."""
        lately = self.filter(last_active__gt=clock.now() - timedelta(hours=1))
        return lately.filter(members__player=player, members__removed=False).order_by("-last_active")[:5]


class Party(models.Model):
    code = models.CharField(primary_key=True, max_length=32, default=new_code, editable=False)
    host = models.CharField(max_length=64, db_index=True, editable=False)
    language = models.CharField(max_length=8, editable=False)
    strict = models.BooleanField(default=True, editable=False)
    stage = models.PositiveSmallIntegerField(default=0, editable=False)  # 0 until the start
    finished = models.BooleanField(default=False, editable=False)
    draw = models.CharField(max_length=32, default=new_code, editable=False)  # seeds the order of the first stage
    host_seen_at = models.DateTimeField(default=clock.now, editable=False)
    last_active = models.DateTimeField("last activity", default=clock.now, editable=False)

    # Only while newcomers may join. Null, since many parties have none and the column is unique.
    join_code = models.CharField(max_length=8, null=True, unique=True, editable=False)  # noqa: DJ001
    locked = models.BooleanField(default=False, editable=False)
    offered_only = models.BooleanField(default=False, editable=False)  # Nobody may type a name of their own.
    waiting = models.BooleanField(default=False, editable=False)  # A stage is due, and fewer than two were here.
    resumes_at = models.DateTimeField(null=True, editable=False)  # when enough are back, and the rest have had a moment

    objects = PartyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "parties"

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("party", args=[self.code])

    def shows_names_to(self, player: str) -> bool:
        return player == self.host or self.members.filter(player=player, removed=False).exists()


class Member(models.Model):
    party = models.ForeignKey(Party, models.CASCADE, related_name="members")
    player = models.CharField(max_length=64, db_index=True)
    name = models.TextField()
    late = models.BooleanField(default=False, help_text="Came after the start, and plays outside the title.")
    removed = models.BooleanField(default=False)
    keeps_place = models.BooleanField(default=False, help_text="Was removed only after the party had ended.")
    left = models.BooleanField(default=False, help_text="Is `removed` by their own choice, and may join again.")
    seen_at = models.DateTimeField(null=True, help_text="When they joined, or last closed a socket on the party.")
    claimed_by = models.CharField(
        max_length=64, blank=True, default="", db_index=True, help_text="A browser that asks for the place."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["party", "player"], name="one_member_per_player")]

    def __str__(self) -> str:
        return self.name

    @property
    def shown_name(self) -> str:
        return NAMELESS if self.removed and not self.left else self.name


class Match(models.Model):
    """Two members and their room, or one member who sits the stage out."""

    party = models.ForeignKey(Party, models.CASCADE, related_name="matches")
    stage = models.PositiveSmallIntegerField()
    first = models.ForeignKey(Member, models.CASCADE, related_name="+")
    second = models.ForeignKey(Member, models.CASCADE, related_name="+", null=True)
    room = models.OneToOneField("Room", models.SET_NULL, related_name="match", null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "first"], name="one_match_a_stage")]

    def __str__(self) -> str:
        return f"a match of stage {self.stage}"

    def names_for(self, player: str) -> list[str]:
        return _names_for(player, self)


class Result(models.Model):
    """Written once, by whichever process sees the match end first."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True)
    winner = models.PositiveSmallIntegerField(help_text="A seat.")
    how = models.CharField(max_length=12, help_text="As a round ended, or `lot` or `removed`.")
    margin = models.PositiveSmallIntegerField(default=0)
    replay = models.CharField(max_length=32, blank=True, db_index=True)
    at = models.DateTimeField(default=clock.now)
    played = models.BooleanField(default=True, help_text="A card was laid, and the table itself named the winner.")

    def __str__(self) -> str:
        return f"the result of {self.match}"


class PastMatch(models.Model):
    """A match from before Play again, so that its room and its replay still belong to the party."""

    party = models.ForeignKey(Party, models.CASCADE, related_name="past_matches")
    first = models.ForeignKey(Member, models.SET_NULL, related_name="+", null=True)
    second = models.ForeignKey(Member, models.SET_NULL, related_name="+", null=True)
    room = models.OneToOneField("Room", models.CASCADE, related_name="past_match", null=True)

    def __str__(self) -> str:
        return "a past match"

    def names_for(self, player: str) -> list[str]:
        return _names_for(player, self)


def match_in(room: str) -> Match | PastMatch | None:
    """The party's match that is, or was, played in a room."""
    found = (
        model.objects.filter(room=room).select_related("party", "first", "second").first()
        for model in (Match, PastMatch)
    )
    return next(filter(None, found), None) if room else None


def _names_for(player: str, match: Match | PastMatch) -> list[str]:
    """By seat. They are empty for someone who may not see them."""
    if not match.party.shows_names_to(player):
        return ["", ""]
    return [member.shown_name if member else NAMELESS for member in (match.first, match.second)]
