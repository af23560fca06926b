"""The one habit that costs a player most over their recent rounds, if any stands out from chance."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import exp, log, sqrt
from statistics import fmean, median, variance
from typing import NamedTuple

from ..engine.cards import Card, fits
from ..engine.chains import longest_chain
from ..engine.position import Seat
from ..engine.record import Step
from .coach import Delays, is_play, playable

LEAST_ROUNDS = 8
_LEAST_CASES = 8
_QUICKEST_MS = 50  # Times are compared by their logarithms, so none may be zero.
_SURE = 2.4  # standard errors
_NOTICEABLY = 1.2  # times as slow


class Round(NamedTuple):
    replay: str
    steps: Sequence[Step]
    seat: Seat
    delays: Delays


class Habit(NamedTuple):
    name: str  # flip, ace, left, right, hesitation or chains
    cost_ms: int  # in a round
    figure: int  # its usual time in milliseconds, or for chains how many times in a hundred
    usual: int  # the same at other moments, or by chance
    trend: str  # better, same or worse
    round: Round
    step: int  # its worst moment


class _Play(NamedTuple):
    round: int
    step: int  # at which the player could first have made it
    ms: int
    after: str  # a flip, their own card in a chain, their own otherwise, or the other's
    ace: bool
    only_pile: int | None


class _Choice(NamedTuple):
    """Some of the open plays led to a longer chain than others."""

    round: int
    step: int
    lost: int  # cards
    by_chance: float  # the share of plays that lose some


# Which plays show each habit of time, and which of the others they are compared with.
_Test = Callable[[_Play], bool]
_SLOW: dict[str, tuple[_Test, _Test]] = {
    "flip": (lambda play: play.after == "flip", lambda play: play.after == "other"),
    "hesitation": (lambda play: play.after == "chain", lambda play: play.after == "other"),
    "ace": (lambda play: play.ace, lambda play: not play.ace),
    "left": (lambda play: play.only_pile == 0, lambda play: play.only_pile == 1),
    "right": (lambda play: play.only_pile == 1, lambda play: play.only_pile == 0),
}


def costliest(rounds: Sequence[Round]) -> Habit | None:
    """`rounds` has the newest first."""
    plays = [play for number, each in enumerate(rounds) for play in _plays(number, each)]
    if len({play.round for play in plays}) < LEAST_ROUNDS:
        return None
    choices = [choice for number, each in enumerate(rounds) for choice in _choices(number, each)]
    found = [_slowness(name, plays, rounds) for name in _SLOW]
    found.append(_short_chains(choices, median(play.ms for play in plays), rounds))
    return max(filter(None, found), key=lambda habit: habit.cost_ms, default=None)


def _slowness(name: str, plays: Sequence[_Play], rounds: Sequence[Round]) -> Habit | None:
    cases, others = ([play for play in plays if test(play)] for test in _SLOW[name])
    if min(len(cases), len(others)) < _LEAST_CASES:
        return None
    # A card in a chain is quicker anyway, which must not pass for a habit about aces or piles.
    kinds = {play.after for play in plays} if name not in ("flip", "hesitation") else set()
    norms = {kind: fmean(log(play.ms) for play in plays if play.after == kind) for kind in kinds}
    slow, rest = ([log(play.ms) - norms.get(play.after, 0) for play in each] for each in (cases, others))
    gap, error = fmean(slow) - fmean(rest), sqrt(variance(slow) / len(slow) + variance(rest) / len(rest))
    if gap < max(log(_NOTICEABLY), _SURE * error):
        return None
    figure = median(play.ms for play in cases)
    usual, worst = figure / exp(gap), max(cases, key=lambda play: play.ms)
    trend = _trend([(play.round, value - fmean(rest)) for play, value in zip(cases, slow, strict=True)], len(rounds))
    cost = (figure - usual) * len(cases) / len(rounds)
    return Habit(
        name=name,
        cost_ms=round(cost),
        figure=round(figure),
        usual=round(usual),
        trend=trend,
        round=rounds[worst.round],
        step=worst.step,
    )


def _short_chains(choices: Sequence[_Choice], card_ms: float, rounds: Sequence[Round]) -> Habit | None:
    missed, expected = sum(each.lost > 0 for each in choices), sum(each.by_chance for each in choices)
    error = sqrt(sum(each.by_chance * (1 - each.by_chance) for each in choices))
    if len(choices) < _LEAST_CASES or missed - expected < _SURE * error:
        return None
    worst, cost = max(choices, key=lambda each: each.lost), sum(each.lost for each in choices) * card_ms / len(rounds)
    trend = _trend([(each.round, float(each.lost > 0)) for each in choices], len(rounds))
    figure, usual = (round(100 * count / len(choices)) for count in (missed, expected))
    return Habit(
        name="chains",
        cost_ms=round(cost),
        figure=figure,
        usual=usual,
        trend=trend,
        round=rounds[worst.round],
        step=worst.step,
    )


def _trend(faults: Sequence[tuple[int, float]], rounds: int) -> str:
    """The newer half of the rounds against the older."""
    newer, older = ([size for number, size in faults if (number < rounds / 2) is half] for half in (True, False))
    if min(len(newer), len(older)) < 2:
        return "same"
    change, error = fmean(newer) - fmean(older), sqrt(variance(newer) / len(newer) + variance(older) / len(older))
    if abs(change) <= 2 * error:
        return "same"
    return "better" if change < 0 else "worse"


def _plays(number: int, round_: Round) -> Iterator[_Play]:
    steps, seat = round_.steps, round_.seat
    since: dict[Card, int] = {}
    for index, step in enumerate(steps):
        if is_play(step, seat) and step.card and step.pile is not None:
            begun, tops = since[step.card], steps[index - 1].position.tops
            yield _Play(
                round=number,
                step=begun,
                ms=max(_QUICKEST_MS, round_.delays.own_time(steps, begun, step.at, seat, step.card)),
                after=_what_opened(steps, begun, step, seat),
                ace="A" in (step.card[0], tops[step.pile][0]),
                only_pile=None if fits(step.card, tops[1 - step.pile]) else step.pile,
            )
            since = {}
        since = {card: since.get(card, index) for card in playable(step.position, seat)}


def _what_opened(steps: Sequence[Step], begun: int, play: Step, seat: Seat) -> str:
    """The kind of move, at step `begun`, after which `play` could be made."""
    opening = steps[begun]
    if opening.seat is not None and not opening.card:
        return "flip"
    if not is_play(opening, seat):
        return "other"
    was_in_hand = play.card in steps[begun - 1].position.hands[seat]
    return "chain" if was_in_hand and opening.pile == play.pile else "own"


def _choices(number: int, round_: Round) -> Iterator[_Choice]:
    for index, (before, after) in enumerate(pairwise(round_.steps)):
        if is_play(after, round_.seat) and after.card and after.pile is not None:
            hand, tops = before.position.hands[round_.seat], before.position.tops
            lengths = {
                (card, pile): len(longest_chain((each for each in hand if each != card), card, tops[1 - pile]))
                for card in playable(before.position, round_.seat)
                for pile in (0, 1)
                if fits(card, tops[pile])
            }
            best = max(lengths.values())
            if by_chance := fmean(length < best for length in lengths.values()):
                yield _Choice(number, index, best - lengths[after.card, after.pile], by_chance)
