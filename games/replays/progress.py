"""Reading each replay once, for its figures, its players' bests and their streaks of daily deals."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from ..engine import record
from ..engine.position import BOTH
from ..engine.stored import FORMAT
from ..models import Best, DailyFinish, Replay, SaveSlot
from . import bests, coach, counts

_AT_ONCE = 10
_WORKED_OUT = ("figures", "coached", "ended", "winner", "time_ms")


def unread(replays: QuerySet[Replay] | None = None) -> QuerySet[Replay]:
    return (Replay.objects if replays is None else replays).filter(coached__lt=coach.VERSION, format__lte=FORMAT)


def read_some(replays: QuerySet[Replay] | None = None) -> int:
    """Says how many."""
    found = list(unread(replays)[:_AT_ONCE])
    read(found)
    return len(found)


def read(replays: Sequence[Replay]) -> None:
    """Brings these objects up to date too. Doing it twice changes nothing."""
    fresh = {replay.id: replay for replay in replays if replay.coached < coach.VERSION and replay.format <= FORMAT}
    if not fresh:
        return
    for replay in fresh.values():
        _work_out(replay)
    rows = Replay.objects.filter(id__in=fresh).order_by("id").select_for_update()
    columns = rows.values_list("id", "first_player", "second_player", "coached")
    with transaction.atomic():
        # Under the lock: a player may just have been forgotten or linked, and another process may have read it.
        kept, read_first = [], []
        for id_, first, second, coached in columns:
            replay = fresh[id_]
            replay.first_player, replay.second_player = first, second
            if coached < coach.VERSION:
                kept.append(replay)
            if not coached:
                read_first.append(replay)
        DailyFinish.objects.bulk_create(_finishes(kept), ignore_conflicts=True)
        bests.improve(best for replay in kept for best in bests.candidates(replay))
        # Their rows are there, so this only updates them, and in one statement.
        Replay.objects.bulk_create(kept, update_conflicts=True, update_fields=_WORKED_OUT, unique_fields=["id"])
    counts.add(read_first)


def fastest_wins(player: str) -> dict[str, int]:
    return dict(Best.objects.filter(player=player, figure="time").values_list("kind", "score"))


def has_finished(player: str, day: str) -> bool:
    finished = DailyFinish.objects.filter(player=player, day=day)
    return finished.exists() or unread().filter(first_player=player, day=day).exists()


def _finishes(replays: Sequence[Replay]) -> list[DailyFinish]:
    dailies = [each for each in replays if each.day and each.first_player]
    dailies.sort(key=lambda each: (each.first_player, each.day))
    if not dailies:
        return []
    slots = SaveSlot.objects.filter(owner__in=[each.first_player for each in dailies], day__gt="")
    zones = {(player, day): zone for player, day, zone in slots.values_list("owner", "day", "zone")}
    return [
        DailyFinish(
            player=each.first_player,
            day=each.day,
            at=each.finished_at,
            zone=zones.get((each.first_player, each.day), 0),
        )
        for each in dailies
    ]


def _work_out(replay: Replay) -> None:
    replay.coached, replay.figures = coach.VERSION, []
    try:
        steps = list(record.steps(replay.record))
    except ValueError:
        return  # A damaged one must not hold up the rest.
    delays = coach.delays_of(replay.notes)
    replay.figures = [coach.figures(steps, seat, delays[seat]) for seat in BOTH]
    if not replay.ended:
        # Format 1 kept only the record, and its rounds all ended by the cards.
        replay.winner, replay.time_ms = steps[-1].position.winner, steps[-1].at
        replay.ended = "draw" if replay.winner is None else "cards"
