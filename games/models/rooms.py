"""Rooms, and who holds their seats."""

from datetime import datetime
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from ..engine.terms import PLAIN, Terms, between_strangers, in_a_party
from . import clock
from .lifetimes import FORMER_SEATS_PER_ROOM, ROOM_DAYS
from .tables import StoredTable, idle_for, parties_in_use


class RoomQuerySet(models.QuerySet["Room"]):
    def expired(self, days: float = ROOM_DAYS, now: datetime | None = None) -> Self:
        return self.filter(idle_for(days, now or clock.now())).exclude(party__in=parties_in_use())


class Room(StoredTable):
    class Kind(models.TextChoices):
        FRIENDS = "friends"
        STRANGERS = "strangers"
        MATCH = "match"

    kind = models.CharField(max_length=9, choices=Kind, default=Kind.FRIENDS, editable=False)
    party = models.ForeignKey("Party", models.CASCADE, related_name="rooms", null=True, editable=False)  # of a match
    language = models.CharField(max_length=8, blank=True, default="", editable=False)  # its maker's
    counted = models.BooleanField(default=False, editable=False)  # as an invitation that led to a round

    objects = RoomQuerySet.as_manager()  # type: ignore[misc]

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    def terms(self) -> Terms:
        return terms_of(self.kind, strict=bool(self.party and self.party.strict))


def terms_of(kind: str, strict: bool = False) -> Terms:
    """What a room's table is dealt on, at first and again after damage. `strict` is the choice of a match's party."""
    if kind == Room.Kind.FRIENDS:
        return PLAIN
    if kind == Room.Kind.MATCH:
        return in_a_party(settings.SPEED_PATIENCE_MS, strict)
    return between_strangers(settings.SPEED_PATIENCE_MS)


class Seat(models.Model):
    """A player's hold on a seat. This row alone decides who holds it. Its id is the engine's `tenancy`."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    player = models.CharField(max_length=64, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["room", "number"], name="one_holder_per_seat"),
            models.UniqueConstraint(fields=["room", "player"], name="one_seat_per_player"),
            models.CheckConstraint(condition=Q(number__lte=1), name="two_seats"),
        ]

    def __str__(self) -> str:
        return f"Player {self.number + 1}"

    def note_loss(self, how: "FormerSeat.How") -> None:
        """Call this, with the table locked, just before the holder loses the seat."""
        former = FormerSeat.objects.filter(room=self.room_id)
        former.filter(player=self.player).delete()
        FormerSeat.objects.create(room_id=self.room_id, player=self.player, how=how)
        former.filter(id__in=former.order_by("-id").values("id")[FORMER_SEATS_PER_ROOM:]).delete()


class FormerSeat(models.Model):
    """A player who has lost their seat in a room. Their page watches, until they ask for a seat."""

    class How(models.TextChoices):
        MOVED = "moved"  # to another device, by its holder
        FREED = "freed"  # by the room's maker
        GIVEN = "given"  # to someone who asked for it
        LEFT = "left"

    room = models.ForeignKey(Room, models.CASCADE, related_name="former_seats")
    player = models.CharField(max_length=64, db_index=True)
    how = models.CharField(max_length=8, choices=How)

    def __str__(self) -> str:
        return f"a seat that was {self.how}"


class SeatRequest(models.Model):
    """A watcher asks for the seat of whoever is away, and a player who is at the table decides."""

    class Outcome(models.TextChoices):
        OPEN = "open"
        ASKER_AWAY = "away"  # It is open again when they are back.
        DECLINED = "declined"
        RETURNED = "returned"  # Both players are at the table.
        TAKEN = "taken"  # Someone else was let in.

    room = models.ForeignKey(Room, models.CASCADE, related_name="seat_requests")
    player = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField()
    outcome = models.CharField(max_length=8, choices=Outcome, default=Outcome.OPEN)

    def __str__(self) -> str:
        return "a request for a seat"


class Handover(models.Model):
    """A link that moves a seat to another player's device. Only a hash of its token is kept."""

    seat = models.OneToOneField(Seat, models.CASCADE)
    token = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"handover of {self.seat}"
