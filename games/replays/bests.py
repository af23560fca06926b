"""A player's best figures against each kind of opponent."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from ..engine import record
from ..engine.head_start import uneven_counts
from ..models import Best, Replay
from . import coach, wording

_WHOSE_AND_WHAT = attrgetter("player", "kind", "figure")


class Shown(NamedTuple):
    value: int
    strict: bool | None
    replay: str  # empty once it has expired


def candidates(replay: Replay) -> Iterator[Best]:
    """What a replay that has been read offers to its players' bests."""
    if not _counts(replay):
        return
    for seat, (player, stored) in enumerate(zip(replay.players, replay.figures, strict=True)):
        figures = coach.Figures(*stored)
        if not player or figures.reaction_ms is None:
            continue
        scores = {"reaction": figures.reaction_ms, "chain": -figures.longest_chain}
        if replay.winner == seat:
            scores["time"] = replay.time_ms
        for figure, score in scores.items():
            yield Best(
                player=player,
                kind=wording.kind_of(replay),
                figure=figure,
                score=score,
                replay=replay.id,
                strict=replay.strict,
                set_at=replay.finished_at,
            )


def _counts(replay: Replay) -> bool:
    """A challenge's deal can be practised, so it does not."""
    if not (replay.figures and replay.personal) or replay.pauses or replay.ended != "cards" or replay.try_number:
        return False
    return uneven_counts(next(record.steps(replay.record)).position) is None


def improve(offered: Iterable[Best]) -> None:
    """Each replaces a worse one that is stored, and never a better one that another process has just written."""
    best_of_each: dict[tuple[str, str, str], Best] = {}
    for best in sorted(offered, key=lambda best: (_WHOSE_AND_WHAT(best), best.score)):
        best_of_each.setdefault(_WHOSE_AND_WHAT(best), best)
    Best.objects.bulk_create(best_of_each.values(), ignore_conflicts=True)
    stored = Best.objects.filter(player__in={best.player for best in best_of_each.values()})
    for row in stored.order_by("player", "kind", "figure"):
        new = best_of_each.get(_WHOSE_AND_WHAT(row))
        if new and new.score < row.score:
            beaten = Best.objects.filter(pk=row.pk, score__gt=new.score)
            beaten.update(score=new.score, replay=new.replay, strict=new.strict, set_at=new.set_at)


def shown_to(player: str) -> dict[str, dict[str, Shown]]:
    """By the kind of opponent's name, and then by figure."""
    rows = list(Best.objects.filter(player=player))
    kept = set(Replay.objects.filter(id__in=[row.replay for row in rows]).values_list("id", flat=True))
    by_kind: dict[str, dict[str, Shown]] = {}
    for kind, name in wording.kinds().items():
        for row in rows:
            if row.kind == kind:
                shown = Shown(value=abs(row.score), strict=row.strict, replay=row.replay if row.replay in kept else "")
                by_kind.setdefault(name, {})[row.figure] = shown
    return by_kind
