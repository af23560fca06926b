"""The rounds that one browser has finished."""

from typing import NamedTuple

from django.db.models import Q

from ..engine import record
from ..engine.position import BOTH, Seat
from ..engine.table import Mode
from ..models import Replay
from . import coach
from .coach import Figures

_MOST = 1000


class Played(NamedTuple):
    replay: Replay
    mine: Figures
    theirs: Figures

    @property
    def personal(self) -> bool:
        """On one device there is no telling whose figures are whose."""
        return self.replay.mode != Mode.LOCAL


class Bests(NamedTuple):
    fastest_win: Played | None
    quickest_reaction: Played | None
    longest_chain: Played | None


def seat_of(replay: Replay, browser: str | None) -> Seat | None:
    return next((seat for seat in BOTH if (replay.first_browser, replay.second_browser)[seat] == browser), None)


def rounds_of(browser: str) -> list[Played]:
    """The newest first."""
    mine = Replay.objects.filter(Q(first_browser=browser) | Q(second_browser=browser))
    replays = list(mine.order_by("-finished_at")[:_MOST])
    fresh = [replay for replay in replays if not replay.figures]
    for replay in fresh:
        steps = list(record.steps(replay.record))
        replay.figures = [coach.figures(steps, seat) for seat in BOTH]
    rounds = []
    for replay in replays:
        seat = seat_of(replay, browser) or 0
        rounds.append(Played(replay, Figures(*replay.figures[seat]), Figures(*replay.figures[1 - seat])))
    Replay.objects.bulk_update(fresh, ["figures"], batch_size=100)
    return rounds


def bests(rounds: list[Played]) -> Bests:
    own = [each for each in rounds if each.personal and each.mine.reaction_ms is not None]
    return Bests(
        min((each for each in own if each.mine.won), key=lambda each: each.mine.time_ms, default=None),
        min(own, key=lambda each: each.mine.reaction_ms or 0, default=None),
        max(own, key=lambda each: each.mine.longest_chain, default=None),
    )
