"""What becomes of a player's rounds, bests, streak and challenges when devices are linked, or a player is forgotten."""

from django.db import transaction
from django.db.models import Q

from ..engine.table import Mode
from ..models import Best, DailyFinish, Replay
from ..models.replays import Tries
from . import bests, coach

_SEATS = (("first_player", "second_player"), ("second_player", "first_player"))
_FORGOTTEN_AT_ONCE = 500


@transaction.atomic
def move(old: str, new: str) -> None:
    """The two are one player from now on."""
    _lock(Q(first_player=old) | Q(second_player=old))
    Replay.objects.filter(first_player=old).update(first_player=new)
    Replay.objects.filter(second_player=old).update(second_player=new)
    _move_bests(old, new)
    known_days = DailyFinish.objects.filter(player=new).values("day")
    DailyFinish.objects.filter(player=old, day__in=known_days).delete()
    DailyFinish.objects.filter(player=old).update(player=new)
    _move_tries(old, new)


def forget(player: str) -> None:
    """A round stays, without them, if another player has it or it was sent as a challenge."""
    for own, other in _SEATS:
        played = Replay.objects.filter(**{own: player})
        while ids := list(played.values_list("id", flat=True)[:_FORGOTTEN_AT_ONCE]):
            with transaction.atomic():
                _lock(Q(id__in=ids))
                batch = Replay.objects.filter(id__in=ids)
                batch.update(**{own: ""})
                unshared = batch.filter(**{other: ""}, challenge=None).values_list("id", flat=True)
                Replay.objects.filter(id__in=list(unshared)).erase()
    for model in (Best, DailyFinish, Tries):
        model.objects.filter(player=player).delete()


def _lock(which: Q) -> None:
    list(Replay.objects.filter(which).order_by("id").select_for_update().values_list("id"))


def _move_bests(old: str, new: str) -> None:
    """A round between the two counts for no best, so one that came from it gives way to the next best."""
    against_oneself = Replay.objects.filter(first_player=new, second_player=new).values("id")
    dropped, _ = Best.objects.filter(player__in=(old, new), replay__in=against_oneself).delete()
    offered = list(Best.objects.filter(player=old))
    Best.objects.filter(player=old).delete()
    for best in offered:
        best.pk, best.player = None, new
    if dropped:
        rounds = Replay.objects.filter(Q(first_player=new) | Q(second_player=new), mode=Mode.ONLINE)
        for replay in rounds.filter(coached=coach.VERSION):
            offered += [best for best in bests.candidates(replay) if best.player == new]
    bests.improve(offered)


def _move_tries(old: str, new: str) -> None:
    """Where both have tried one deal, the tries add up, and the one that was finished first stays."""
    for moving in Tries.objects.filter(player=old):
        staying = Tries.objects.filter(player=new, deal=moving.deal).first()
        if staying:
            finished = [each.first_finished for each in (staying, moving) if each.first_finished]
            staying.first_finished = min(finished, key=lambda replay: replay.finished_at, default=None)
            staying.begun += moving.begun
            staying.save()
            moving.delete()
    Tries.objects.filter(player=old).update(player=new)
