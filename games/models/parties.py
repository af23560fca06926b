"""A party, its members, their matches and the results."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.urls import reverse

from ..codes import new_code
from . import clock
from .lifetimes import ROOM_DAYS
from .tables import parties_in_use

NAMELESS = "—"  # is shown in place of the name of someone who was removed or forgotten, and is never stored

_NEEDED_FOR_A_NAME = ("player", "name", "removed", "expelled_at")


class PartyQuerySet(models.QuerySet["Party"]):
    def expired(self, days: float = ROOM_DAYS, now: datetime | None = None) -> Self:
        return self.filter(last_active__lt=(now or clock.now()) - timedelta(days=days)).exclude(pk__in=parties_in_use())

    def calling(self, player: str) -> Self:
        """Those that may call this player to a match, from whatever page they are on."""
        lately = self.filter(last_active__gt=clock.now() - timedelta(hours=1))
        return lately.filter(members__player=player, members__removed=False).order_by("-last_active")[:5]


class Party(models.Model):
    code = models.CharField(primary_key=True, max_length=32, default=new_code, editable=False)
    screen_key = models.CharField(max_length=32, default=new_code, editable=False)  # in the big screen's address
    # Null only if no free one was found, since the column is unique.
    join_code = models.CharField(max_length=8, null=True, unique=True, editable=False)  # noqa: DJ001
    host = models.CharField(max_length=64, db_index=True, editable=False)
    language = models.CharField(max_length=8, editable=False)
    strict = models.BooleanField(default=True, editable=False)
    locked = models.BooleanField(default=False, editable=False)
    offered_only = models.BooleanField(default=False, editable=False)  # Nobody may type a name of their own.

    stage = models.PositiveSmallIntegerField(default=0, editable=False)  # 0 until the start
    finished = models.BooleanField(default=False, editable=False)
    draw = models.CharField(max_length=32, default=new_code, editable=False)  # seeds the order of the first stage
    waiting = models.BooleanField(default=False, editable=False)  # A stage is due, and fewer than two were here.
    resumes_at = models.DateTimeField(null=True, editable=False)  # when enough are back, and the rest have had a moment
    host_seen_at = models.DateTimeField(default=clock.now, editable=False)
    last_active = models.DateTimeField("last activity", default=clock.now, db_index=True, editable=False)

    objects = PartyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "parties"

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("party", args=[self.code])

    @property
    def screen_url(self) -> str:
        return reverse("party_screen", args=[self.code, self.screen_key])

    @property
    def under_way(self) -> bool:
        return (self.stage > 0 or self.waiting) and not self.finished

    def shows_names_to(self, player: str) -> bool:
        return player == self.host or self.members.filter(player=player, removed=False).exists()


class Member(models.Model):
    party = models.ForeignKey(Party, models.CASCADE, related_name="members")
    player = models.CharField(max_length=64, db_index=True)
    name = models.TextField(blank=True, help_text="Empty once the player has been forgotten.")
    name_fixed = models.BooleanField(default=False, help_text="The host replaced it, so its owner cannot change it.")
    late = models.BooleanField(default=False, help_text="Came after the start, and plays outside the title.")
    removed = models.BooleanField(default=False, help_text="Is out of the party: has `left`, was expelled, or both.")
    left = models.BooleanField(default=False, help_text="Went by their own choice.")
    expelled_at = models.DateTimeField(null=True, help_text="When the host removed them. They cannot join again.")
    keeps_place = models.BooleanField(default=False, help_text="Went only after the party had ended.")
    seen_at = models.DateTimeField(null=True, help_text="When they joined, or last closed a socket on the party.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["party", "player"], name="one_member_per_player")]

    def __str__(self) -> str:
        return self.name or NAMELESS

    @property
    def shown_name(self) -> str:
        return NAMELESS if self.expelled_at or not self.name else self.name


class Claim(models.Model):
    """Someone in another browser asks for a member's place, and the host decides."""

    party = models.ForeignKey(Party, models.CASCADE, related_name="claims")
    player = models.CharField(max_length=64, db_index=True)
    # Null if nobody has the name that was typed. Its page says the same either way, so that no name can be guessed.
    member = models.ForeignKey(Member, models.CASCADE, related_name="claims", null=True)
    at = models.DateTimeField(default=clock.now)
    declined = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["party", "player"], name="one_claim_per_player")]

    def __str__(self) -> str:
        return "a claim to a place"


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
    played = models.BooleanField(default=True, help_text="A card was laid, or someone resigned.")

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
    if not room:
        return None
    # A whole party asks at once, so it reads no more than the names need.
    of_members = [f"{seat}__{name}" for seat in ("first", "second") for name in _NEEDED_FOR_A_NAME]
    for model in (Match, PastMatch):
        if found := model.objects.filter(room=room).select_related("first", "second").only("party", *of_members):
            return found[0]
    return None


def _names_for(player: str, match: Match | PastMatch) -> list[str]:
    """By seat. They are empty for someone who may not see them."""
    members = match.first, match.second
    plays_it = any(member and member.player == player and not member.removed for member in members)
    if not (plays_it or match.party.shows_names_to(player)):
        return ["", ""]
    return [member.shown_name if member else NAMELESS for member in members]
