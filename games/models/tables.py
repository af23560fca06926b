"""Rooms and save slots, and who holds the seats."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from ..codes import new_code
from ..engine.table import Mode
from ..engine.terms import PLAIN, Terms, between_strangers, in_a_party
from . import clock
from .lifetimes import ROOM_DAYS, SAVE_DAYS
from .parties import match_in
from .workers import Connection


class StoredTableQuerySet(models.QuerySet["StoredTable"]):
    def lock(self, codes: Iterable[str]) -> list[str]:
        """The one order of locks: tables by their codes, and only then the rows that hang from them."""
        return list(self.filter(code__in=codes).order_by("code").select_for_update().values_list("code", flat=True))

    def renew(self, codes: Iterable[str]) -> None:
        """Count this moment as activity at those tables."""
        with transaction.atomic():
            self.filter(code__in=self.lock(codes)).update(last_active=clock.now())


class StoredTable(models.Model):
    """What rooms and save slots share. With Redis, `state` is a checkpoint."""

    code = models.CharField(primary_key=True, max_length=32, default=new_code, editable=False)
    state = models.TextField(editable=False)
    seq = models.BigIntegerField(default=0, editable=False)
    epoch = models.IntegerField(default=0, editable=False)
    played = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(default=clock.now, editable=False)
    last_active = models.DateTimeField("last activity", default=clock.now, editable=False)

    objects = StoredTableQuerySet.as_manager()

    def __str__(self) -> str:
        return self.code


def _idle_for(days: float) -> Q:
    in_use = Connection.objects.live().values("table")
    return Q(last_active__lt=clock.now() - timedelta(days=days)) & ~Q(pk__in=in_use)


class RoomQuerySet(models.QuerySet["Room"]):
    def expired(self, days: float = ROOM_DAYS) -> Self:
        return self.filter(_idle_for(days))


class Room(StoredTable):
    strangers = models.BooleanField(default=False, editable=False)  # the site paired them, so nobody is invited
    language = models.CharField(max_length=8, blank=True, db_default="", editable=False)  # its maker's
    counted = models.BooleanField(db_default=False, editable=False)  # as an invitation that led to a round

    objects = RoomQuerySet.as_manager()  # type: ignore[misc]

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    def terms(self) -> Terms:
        return terms_of("" if self._state.adding else self.code, self.strangers)


def terms_of(room: str, strangers: bool) -> Terms:
    """What a room's table is dealt on, at first and again after damage."""
    if not strangers:
        return PLAIN
    match, patience = match_in(room), settings.SPEED_PATIENCE_MS
    return in_a_party(patience, match.party.strict) if match else between_strangers(patience)


class SeatQuerySet(models.QuerySet["Seat"]):
    def between_friends(self) -> Any:
        """Each has `friend_here`, which says whether the holder of the room's other seat is connected."""
        friend = Connection.objects.live().filter(table=OuterRef("room"), seat=1 - OuterRef("number"))
        return self.filter(room__strangers=False).annotate(friend_here=Exists(friend))


class Seat(models.Model):
    """A browser's hold on a seat. This row alone decides who holds it. Its id is the engine's `tenancy`."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    browser = models.CharField(max_length=64, db_index=True)

    objects = SeatQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["room", "number"], name="one_holder_per_seat"),
            models.UniqueConstraint(fields=["room", "browser"], name="one_seat_per_holder"),
            models.CheckConstraint(condition=Q(number__lte=1), name="two_seats"),
        ]

    def __str__(self) -> str:
        return f"Player {self.number + 1}"

    def note_loss(self, moved: bool, how: str = "") -> None:
        """Call this, with the table locked, just before the holder loses the seat."""
        FormerSeat.objects.update_or_create(
            room_id=self.room_id, browser=self.browser, defaults={"moved": moved, "how": how}
        )


class FormerSeat(models.Model):
    """A browser whose seat was moved or freed. Its page watches, until its user asks for a seat."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="former_seats")
    browser = models.CharField(max_length=64, db_index=True)
    moved = models.BooleanField()
    how = models.CharField(max_length=8, blank=True, db_default="", help_text="`given` away, or `left` by its holder.")

    def __str__(self) -> str:
        return "moved seat" if self.moved else "freed seat"


class SeatRequest(models.Model):
    """A watcher asks for the seat of a player who is away, and the player who is there decides."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="requests", db_constraint=False)
    browser = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField()
    declined = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"a request for the seat of {self.seat}"


class Handover(models.Model):
    """A link that moves a seat to another browser. Only a hash of its token is kept."""

    seat = models.OneToOneField(Seat, models.CASCADE)
    token = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used = models.BooleanField(db_default=False)

    def __str__(self) -> str:
        return f"handover of {self.seat}"


class SaveSlotQuerySet(models.QuerySet["SaveSlot"]):
    def expired(self) -> Self:
        short_lived = Q(played=False) | ~Q(day="")
        # A daily deal can be finished on the day after its own, wherever its player is.
        still_open = Q(day__in=[(clock.now() + timedelta(days=days)).date().isoformat() for days in range(-2, 2)])
        return self.filter(_idle_for(SAVE_DAYS) | (short_lived & ~still_open & _idle_for(1)))


class SaveSlot(StoredTable):
    browser = models.CharField(max_length=64)
    mode = models.CharField(max_length=8, choices=[(mode.value, mode.value) for mode in Mode])
    day = models.CharField(max_length=10, blank=True, help_text="The date, for a daily deal.")
    zone = models.SmallIntegerField(db_default=0, help_text="Where a daily deal is played, in minutes east of UTC.")

    objects = SaveSlotQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["browser", "mode", "day"], name="one_slot_per_mode")]
