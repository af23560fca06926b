"""Finished rounds, and what outlives them."""

from django.db import models, transaction
from django.urls import reverse

from ..codes import new_code
from ..engine.table import Mode, Table
from . import clock
from .parties import Result
from .rooms import Room


class ReplayQuerySet(models.QuerySet["Replay"]):
    def erase(self) -> int:
        """Deletes them, with their challenges and the parties' links to them. Returns how many."""
        with transaction.atomic():
            ids = list(self.order_by("id").select_for_update().values_list("id", flat=True))
            Result.objects.filter(replay__in=ids).update(replay="")
            Replay.objects.filter(id__in=ids).delete()
            return len(ids)


class Replay(models.Model):
    """A finished round. It outlives its table. Only its two players are ever told its room."""

    id = models.CharField(primary_key=True, max_length=32)
    format = models.PositiveSmallIntegerField()
    record = models.TextField()
    mode = models.CharField(max_length=8)
    level = models.CharField(max_length=8, blank=True, help_text="The easiest used in the round.")
    pace_ms = models.IntegerField(null=True, blank=True, help_text="The computer's, under Match me.")
    level_changed = models.BooleanField(default=False)
    strict = models.BooleanField(null=True, blank=True, help_text="Null where it was not recorded.")
    room = models.CharField(max_length=32, blank=True, help_text="Its code, which stays after the room has gone.")
    room_kind = models.CharField(max_length=9, choices=Room.Kind, blank=True)
    try_number = models.PositiveIntegerField(null=True, blank=True, help_text="Of a try at a challenge, from 1.")
    ended = models.CharField(max_length=12, blank=True)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    time_ms = models.BigIntegerField(default=0)
    pauses = models.IntegerField(default=0)
    day = models.CharField(max_length=10, blank=True)
    first_player = models.CharField(max_length=64)
    second_player = models.CharField(max_length=64, blank=True)
    finished_at = models.DateTimeField(default=clock.now, db_index=True)
    figures = models.JSONField(default=list, help_text="The coach's figures for each seat, once asked for.")
    coached = models.PositiveSmallIntegerField(default=0, db_index=True, help_text="The version of `figures`.")
    notes = models.JSONField(null=True, blank=True, help_text="Each player's lag, the stalls, and a forfeit's reason.")

    objects = ReplayQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["first_player", "finished_at"], name="rounds_in_first_seat"),
            models.Index(fields=["second_player", "finished_at"], name="rounds_in_second_seat"),
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("replay", args=[self.id])

    def url_from(self, seat: int) -> str:
        """Whoever opens this sees the round from that seat's side."""
        return f"{self.get_absolute_url()}?seat={seat}"

    @property
    def players(self) -> tuple[str, str]:
        return self.first_player, self.second_player

    @property
    def personal(self) -> bool:
        """Each side is one player's own. It is not so on one device, or between two devices of one player."""
        return self.mode != Mode.LOCAL and not (self.first_player and self.first_player == self.second_player)

    @staticmethod
    def room_kind_of(table: Table) -> str:
        """A table's terms come from its room's kind, and still tell it when the room has just been deleted."""
        if table.mode is not Mode.ONLINE:
            return ""
        if table.between_friends:
            return Room.Kind.FRIENDS
        return Room.Kind.MATCH if table.terms.decisive else Room.Kind.STRANGERS


class Challenge(models.Model):
    """A link to the deal of a round against the computer. It does not lead to the replay, which shows the cards."""

    code = models.CharField(primary_key=True, max_length=32, default=new_code, editable=False)
    replay = models.OneToOneField(Replay, models.CASCADE)
    language = models.CharField(max_length=8, help_text="Its sender's, for the link's preview.")

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.code])


class Tries(models.Model):
    """One player's tries at one deal, through whichever of the challenges that share it."""

    player = models.CharField(max_length=64)
    deal = models.CharField(max_length=64, help_text="A hash of its cards.")
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="+", help_text="The first that they met.")
    begun = models.PositiveIntegerField(default=0)
    token = models.CharField(max_length=32, blank=True, help_text="The page's name for the latest try.")
    first_finished = models.ForeignKey(Replay, models.SET_NULL, related_name="+", null=True)

    class Meta:
        verbose_name_plural = "tries"
        constraints = [models.UniqueConstraint(fields=["player", "deal"], name="one_count_of_tries")]

    def __str__(self) -> str:
        return f"{self.begun} begun"


class Best(models.Model):
    """A player's best figure against one kind of opponent. It outlives the replay that it came from."""

    player = models.CharField(max_length=64)
    kind = models.CharField(max_length=8)
    figure = models.CharField(max_length=8)
    score = models.BigIntegerField(help_text="The lower the better, so a chain's length is negative.")
    replay = models.CharField(max_length=32)
    strict = models.BooleanField(null=True, blank=True, help_text="Null where it was not recorded.")
    set_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "kind", "figure"], name="one_best_of_each_kind")]

    def __str__(self) -> str:
        return f"best {self.figure}, {self.kind}"


class DailyFinish(models.Model):
    """A player has played a day's deal to its end."""

    player = models.CharField(max_length=64)
    day = models.CharField(max_length=10)
    at = models.DateTimeField(null=True)
    zone = models.SmallIntegerField(default=0, help_text="In minutes east of UTC.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "day"], name="one_finish_each_day")]

    def __str__(self) -> str:
        return self.day
