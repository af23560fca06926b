"""Rooms, and who holds their seats."""

from datetime import datetime
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from ..engine.terms import PLAIN, Terms, between_strangers, in_a_party
from . import clock
from .lifetimes import ROOM_DAYS
from .tables import StoredTable, idle_for
from .workers import Connection


class RoomQuerySet(models.QuerySet["Room"]):
    def expired(self, days: float = ROOM_DAYS, now: datetime | None = None) -> Self:
        return self.filter(idle_for(days, now or clock.now()))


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
        """What its table is dealt on, at first and again after damage."""
        if self.kind == Room.Kind.FRIENDS:
            return PLAIN
        if self.party:
            return in_a_party(settings.SPEED_PATIENCE_MS, self.party.strict)
        return between_strangers(settings.SPEED_PATIENCE_MS)


class SeatQuerySet(models.QuerySet["Seat"]):
    def between_friends(self) -> Any:
        """Each has `friend_here`, which says whether the holder of the room's other seat is connected."""
        friend = Connection.objects.live().filter(table=OuterRef("room"), seat=1 - OuterRef("number"))
        return self.filter(room__kind=Room.Kind.FRIENDS).annotate(friend_here=Exists(friend))


class Seat(models.Model):
    """A browser's hold on a seat. This row alone decides who holds it. Its id is the engine's `tenancy`."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    player = models.CharField(max_length=64, db_index=True)

    objects = SeatQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["room", "number"], name="one_holder_per_seat"),
            models.UniqueConstraint(fields=["room", "player"], name="one_seat_per_player"),
            models.CheckConstraint(condition=Q(number__lte=1), name="two_seats"),
        ]

    def __str__(self) -> str:
        return f"Player {self.number + 1}"

    def note_loss(self, moved: bool, how: str = "") -> None:
        """Call this, with the table locked, just before the holder loses the seat."""
        FormerSeat.objects.update_or_create(
            room_id=self.room_id, player=self.player, defaults={"moved": moved, "how": how}
        )


class FormerSeat(models.Model):
    """A browser whose seat was moved or freed. Its page watches, until its user asks for a seat."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="former_seats")
    player = models.CharField(max_length=64, db_index=True)
    moved = models.BooleanField()
    how = models.CharField(max_length=8, blank=True, default="", help_text="`given` away, or `left` by its holder.")

    def __str__(self) -> str:
        return "moved seat" if self.moved else "freed seat"


class SeatRequest(models.Model):
    """A watcher asks for the seat of a player who is away, and the player who is there decides."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="requests")
    player = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField()
    declined = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"a request for the seat of {self.seat}"


class Handover(models.Model):
    """A link that moves a seat to another browser. Only a hash of its token is kept."""

    seat = models.OneToOneField(Seat, models.CASCADE)
    token = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"handover of {self.seat}"
