"""Finished rounds, and what outlives them."""

from django.db import models, transaction
from django.urls import reverse

from . import clock
from .parties import Result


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
    first_player = models.CharField(max_length=64)
    second_player = models.CharField(max_length=64, blank=True)
    finished_at = models.DateTimeField(default=clock.now, db_index=True)
    figures = models.JSONField(default=list, help_text="The coach's figures for each seat, once asked for.")
    coached = models.PositiveSmallIntegerField(db_default=0, db_index=True, help_text="The version of `figures`.")

    between_friends = models.BooleanField(db_default=False)
    notes = models.JSONField(null=True, blank=True, help_text="Each link's lag, the stalls, and a forfeit's reason.")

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


class Best(models.Model):
    """A browser's best figure against one kind of opponent. It outlives the replay that it came from."""

    player = models.CharField(max_length=64)
    kind = models.CharField(max_length=8)
    figure = models.CharField(max_length=8)
    score = models.BigIntegerField(help_text="The lower the better, so a chain's length is negative.")
    replay = models.CharField(max_length=32)
    set_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "kind", "figure"], name="one_best_of_each_kind")]

    def __str__(self) -> str:
        return f"best {self.figure}, {self.kind}"


class DailyFinish(models.Model):
    """A browser has played a day's deal to its end."""

    player = models.CharField(max_length=64)
    day = models.CharField(max_length=10)
    at = models.DateTimeField(null=True)
    zone = models.SmallIntegerField(db_default=0, help_text="In minutes east of UTC.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "day"], name="one_finish_each_day")]

    def __str__(self) -> str:
        return self.day
