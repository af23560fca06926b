"""Reading each replay once, for its figures, its players' bests and their streaks of daily deals."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import count, takewhile

from django.db import transaction
from django.db.models import QuerySet

from ..engine import record
from ..engine.position import BOTH
from ..engine.stored import FORMAT
from ..engine.table import Mode
from ..models import Best, DailyFinish, Replay
from . import coach
from .wording import kind_of

_AT_ONCE = 10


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
    for replay in fresh:
        _work_out(replay)
    with transaction.atomic():
        # Read again under the lock, so that a browser that has just been forgotten gets no new best.
        rows = Replay.objects.filter(id__in=[replay.id for replay in fresh]).order_by("id").select_for_update()
        browsers = {browser for pair in rows.values_list("first_browser", "second_browser") for browser in pair} - {""}
        Replay.objects.bulk_update(fresh, ["figures", "coached", "ended", "winner", "time_ms"])
        finishes = sorted({(each.first_browser, each.day) for each in fresh if each.day})
        days = [DailyFinish(browser=browser, day=day) for browser, day in finishes if browser in browsers]
        DailyFinish.objects.bulk_create(days, ignore_conflicts=True)
        keep_bests([best for replay in fresh for best in _candidates(replay) if best.browser in browsers])


def keep_bests(candidates: Sequence[Best]) -> None:
    """Each replaces a worse one, also one that another process is writing at this moment."""
    known = Best.objects.filter(browser__in={best.browser for best in candidates})
    scores = {(best.browser, best.kind, best.figure): best.score for best in known}
    for best in sorted(candidates, key=lambda best: (best.browser, best.kind, best.figure, best.score)):
        if best.score < scores.get(key := (best.browser, best.kind, best.figure), best.score + 1):
            scores[key] = best.score
            Best.objects.bulk_create([best], ignore_conflicts=True)
            beaten = Best.objects.filter(browser=best.browser, kind=best.kind, figure=best.figure, score__gt=best.score)
            beaten.update(score=best.score, replay=best.replay, set_at=best.set_at)


def fastest_wins(browser: str) -> dict[str, int]:
    return dict(Best.objects.filter(browser=browser, figure="time").values_list("kind", "score"))


def has_finished(browser: str, day: str) -> bool:
    finished = DailyFinish.objects.filter(browser=browser, day=day)
    return finished.exists() or unread().filter(first_browser=browser, day=day).exists()


def streak_before(browser: str, day: str) -> int:
    """How many daily deals in a row the browser had finished, up to the one before this."""
    days = {
        *DailyFinish.objects.filter(browser=browser, day__lt=day).order_by("-day").values_list("day", flat=True)[:999]
    }
    days.update(unread().filter(first_browser=browser).exclude(day="").values_list("day", flat=True)[:99])
    earlier = ((date.fromisoformat(day) - timedelta(days=back)).isoformat() for back in count(1))
    return len(list(takewhile(days.__contains__, earlier)))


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
    for seat, browser, stored in zip(BOTH, (replay.first_browser, replay.second_browser), replay.figures, strict=False):
        figures = coach.Figures(*stored)
        if browser and figures.reaction_ms is not None:
            scores = {"reaction": figures.reaction_ms, "chain": -figures.longest_chain}
            for figure, score in (scores | ({"time": replay.time_ms} if replay.winner == seat else {})).items():
                yield Best(None, browser, kind_of(replay), figure, score, replay.id, replay.finished_at)
