"""Reading each replay once, for its figures, its players' bests and their streaks of daily deals."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import QuerySet

from ..engine import record
from ..engine.position import BOTH
from ..engine.stored import FORMAT
from ..engine.table import Mode
from ..models import Best, DailyFinish, Replay, SaveSlot
from . import coach, counts
from .wording import kind_of

_AT_ONCE = 10
_OF_A_BEST = ("player", "kind", "figure", "score")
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
    fresh = [replay for replay in replays if replay.coached < coach.VERSION and replay.format <= FORMAT]
    if not fresh:
        return
    never_read = {replay.id for replay in fresh if not replay.coached}
    for replay in fresh:
        _work_out(replay)
    finishes, bests = _finishes(fresh), [best for replay in fresh for best in _candidates(replay)]
    rows = Replay.objects.filter(id__in=[replay.id for replay in fresh]).order_by("id").select_for_update()
    pairs = rows.values_list("first_player", "second_player")
    with transaction.atomic():
        # Read again under the lock, so that a browser that has just been forgotten gets no new best.
        players = {player for pair in pairs for player in pair} - {""}
        DailyFinish.objects.bulk_create([each for each in finishes if each.player in players], ignore_conflicts=True)
        Best.objects.bulk_create([best for best in bests if best.player in players], ignore_conflicts=True)
    improve_bests(bests)
    # Each is marked last, so that an interrupted reading is done again. Whoever marks it first counts it.
    counts.add([replay for replay in fresh if _mark_read(replay) and replay.id in never_read])


def _mark_read(replay: Replay) -> bool:
    return unread().filter(id=replay.id).update(**{name: getattr(replay, name) for name in _WORKED_OUT}) == 1


def improve_bests(candidates: Sequence[Best]) -> None:
    """Each replaces a worse one that is stored, and never a better one that another process has just written."""
    known = Best.objects.filter(player__in={best.player for best in candidates})
    scores = {(player, kind, figure): score for player, kind, figure, score in known.values_list(*_OF_A_BEST)}
    for best in sorted(candidates, key=lambda best: best.score):
        if best.score < scores.pop((best.player, best.kind, best.figure), best.score):
            beaten = Best.objects.filter(player=best.player, kind=best.kind, figure=best.figure, score__gt=best.score)
            beaten.update(score=best.score, replay=best.replay, set_at=best.set_at)


def fastest_wins(player: str) -> dict[str, int]:
    return dict(Best.objects.filter(player=player, figure="time").values_list("kind", "score"))


def has_finished(player: str, day: str) -> bool:
    finished = DailyFinish.objects.filter(player=player, day=day)
    return finished.exists() or unread().filter(first_player=player, day=day).exists()


def _finishes(replays: Sequence[Replay]) -> list[DailyFinish]:
    dailies = sorted((each for each in replays if each.day), key=lambda each: (each.first_player, each.day))
    if not dailies:
        return []
    slots = SaveSlot.objects.filter(owner__in=[each.first_player for each in dailies], day__gt="")
    zones = {(player, day): zone for player, day, zone in slots.values_list("owner", "day", "zone")}
    keys = ((each.first_player, each.day, each.finished_at) for each in dailies)
    return [DailyFinish(player=who, day=day, at=at, zone=zones.get((who, day), 0)) for who, day, at in keys]


def _work_out(replay: Replay) -> None:
    replay.coached, replay.figures = coach.VERSION, []
    try:
        steps = list(record.steps(replay.record))
    except ValueError:
        return  # a damaged one must not hold up the rest
    replay.figures = [
        coach.figures(steps, seat, link) for seat, link in zip(BOTH, coach.links_of(replay.notes), strict=True)
    ]
    if not replay.ended:
        # Format 1 kept only the record, and its rounds all ended by the cards.
        replay.winner, replay.time_ms = steps[-1].position.winner, steps[-1].at
        replay.ended = "draw" if replay.winner is None else "cards"


def _candidates(replay: Replay) -> Iterator[Best]:
    """On one device there is no telling whose figures are whose."""
    if replay.mode == Mode.LOCAL or replay.pauses or replay.ended != "cards":
        return
    for seat, player, stored in zip(BOTH, (replay.first_player, replay.second_player), replay.figures, strict=False):
        figures = coach.Figures(*stored)
        if player and figures.reaction_ms is not None:
            scores = {"reaction": figures.reaction_ms, "chain": -figures.longest_chain}
            for figure, score in (scores | ({"time": replay.time_ms} if replay.winner == seat else {})).items():
                yield Best(None, player, kind_of(replay), figure, score, replay.id, replay.finished_at)
