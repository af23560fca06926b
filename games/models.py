from collections.abc import Iterable
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models, transaction
from django.db.models import Q
from django.urls import reverse

from . import clock
from .codes import new_code
from .engine.table import Mode
from .engine.terms import PLAIN, Terms, between_strangers, in_a_party

ROOM_DAYS = 7
SAVE_DAYS = 400
REPLAY_DAYS = 90
WORKER_SILENCE = timedelta(seconds=30)


class StoredTableQuerySet(models.QuerySet["StoredTable"]):
    def lock(self, codes: Iterable[str]) -> list[str]:
        """The one order of locks: tables by their codes, and only then the rows that hang from them."""
        return list(self.filter(code__in=codes).order_by("code").select_for_update().values_list("code", flat=True))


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

    objects = RoomQuerySet.as_manager()  # type: ignore[misc]

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    def terms(self) -> Terms:
        """What its table is dealt on, at first and again after damage."""
        if not self.strangers:
            return PLAIN
        strict = Match.objects.filter(room=self.code).values_list("party__strict", flat=True).first()
        patience = settings.SPEED_PATIENCE_MS
        return between_strangers(patience) if strict is None else in_a_party(patience, strict)


class Seat(models.Model):
    """A browser's hold on a seat. Its id is the engine's `tenancy`."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    browser = models.CharField(max_length=64, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["room", "number"], name="one_holder_per_seat"),
            models.UniqueConstraint(fields=["room", "browser"], name="one_seat_per_holder"),
            models.CheckConstraint(condition=Q(number__lte=1), name="two_seats"),
        ]

    def __str__(self) -> str:
        return f"Player {self.number + 1}"


class FormerSeat(models.Model):
    """A browser whose seat was moved or freed. Its page watches, until its user asks for a seat."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="former_seats")
    browser = models.CharField(max_length=64, db_index=True)
    moved = models.BooleanField()

    def __str__(self) -> str:
        return "moved seat" if self.moved else "freed seat"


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

    objects = SaveSlotQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["browser", "mode", "day"], name="one_slot_per_mode")]


class WorkerQuerySet(models.QuerySet["Worker"]):
    def live(self) -> Self:
        now = clock.now()
        # A report from far ahead was made under a wrong clock.
        return self.filter(seen_at__range=(now - WORKER_SILENCE, now + timedelta(minutes=10)))


class Worker(models.Model):
    """A server process, which reports here every few seconds."""

    id = models.CharField(primary_key=True, max_length=32)
    seen_at = models.DateTimeField(default=clock.now)
    counters = models.JSONField(default=dict)
    alone_at = models.CharField(
        max_length=64, blank=True, db_default="", help_text="Without Redis: its machine and folder."
    )

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.id


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def live(self) -> Self:
        return self.filter(worker__in=Worker.objects.live())


class Connection(models.Model):
    """An open socket, for the cleanup, the admin panel and the limits. Play does not depend on it."""

    id = models.CharField(primary_key=True, max_length=64)
    worker = models.ForeignKey(Worker, models.CASCADE)
    table = models.ForeignKey(StoredTable, models.CASCADE, related_name="connections")
    seat = models.PositiveSmallIntegerField(null=True)
    address = models.CharField(max_length=32, db_index=True)

    objects = ConnectionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.id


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


class ReplayQuerySet(models.QuerySet["Replay"]):
    def erase(self) -> int:
        """Deletes them, and the parties' links to them. Returns how many."""
        with transaction.atomic():
            ids = list(self.order_by("id").select_for_update().values_list("id", flat=True))
            Result.objects.filter(replay__in=ids).update(replay="")
            return Replay.objects.filter(id__in=ids).delete()[0]


class Replay(models.Model):
    """A finished round. It outlives its table. Only its two players are ever told its room."""

    id = models.CharField(primary_key=True, max_length=32)
    format = models.PositiveSmallIntegerField()
    record = models.TextField()
    mode = models.CharField(max_length=8)
    level = models.CharField(max_length=8, blank=True, help_text="The easiest used in the round.")
    pace_ms = models.IntegerField(null=True, blank=True, help_text="The computer's, under Match me.")
    room = models.CharField(max_length=32, blank=True, db_default="")
    ended = models.CharField(max_length=12, blank=True, db_default="")
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    time_ms = models.BigIntegerField(db_default=0)
    pauses = models.IntegerField(db_default=0)
    day = models.CharField(max_length=10, blank=True)
    first_browser = models.CharField(max_length=64)
    second_browser = models.CharField(max_length=64, blank=True)
    finished_at = models.DateTimeField(default=clock.now, db_index=True)
    figures = models.JSONField(default=list, help_text="The coach's figures for each seat, once asked for.")
    coached = models.PositiveSmallIntegerField(db_default=0, db_index=True, help_text="The version of `figures`.")

    objects = ReplayQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["first_browser", "finished_at"], name="first_players_rounds"),
            models.Index(fields=["second_browser", "finished_at"], name="second_players_rounds"),
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("replay", args=[self.id])

    def url_from(self, seat: int) -> str:
        """Whoever opens this sees the round from that seat's side."""
        return f"{self.get_absolute_url()}?seat={seat}"


class Best(models.Model):
    """A browser's best figure against one kind of opponent. It outlives the replay that it came from."""

    browser = models.CharField(max_length=64)
    kind = models.CharField(max_length=8)
    figure = models.CharField(max_length=8)
    score = models.BigIntegerField(help_text="The lower the better, so a chain's length is negative.")
    replay = models.CharField(max_length=32)
    set_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["browser", "kind", "figure"], name="one_best_of_each")]

    def __str__(self) -> str:
        return f"best {self.figure}, {self.kind}"


class DailyFinish(models.Model):
    """A browser has played a day's deal to its end."""

    browser = models.CharField(max_length=64)
    day = models.CharField(max_length=10)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["browser", "day"], name="one_finish_a_day")]

    def __str__(self) -> str:
        return self.day


class Seeker(models.Model):
    """A browser that is waiting for a stranger."""

    browser = models.CharField(primary_key=True, max_length=64)
    since = models.DateTimeField(default=clock.now)
    seen_at = models.DateTimeField(default=clock.now, db_index=True)
    room = models.ForeignKey(Room, models.CASCADE, null=True)
    connection = models.CharField(
        max_length=64, blank=True, db_default="", db_index=True, help_text="Empty if it polls."
    )

    def __str__(self) -> str:
        return f"waiting since {self.since}"


class Handover(models.Model):
    """A link that moves a seat to another browser. Only a hash of its token is kept."""

    seat = models.OneToOneField(Seat, models.CASCADE)
    token = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used = models.BooleanField(db_default=False)

    def __str__(self) -> str:
        return f"handover of {self.seat}"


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
    name = models.CharField(max_length=64)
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
