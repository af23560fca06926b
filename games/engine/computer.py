"""The three computer players. Each takes a view and nothing else."""

from collections.abc import Callable
from typing import TypeAlias

from .cards import NEIGHBOURS, RANK, Card, fits
from .chains import longest_chain
from .commands import Level
from .judgement import opponent_odds, score
from .position import BOTH, Pile, with_side
from .table import Opponent
from .view import ComputerView

Choice: TypeAlias = tuple[Card, Pile]
Player: TypeAlias = Callable[[ComputerView], Choice | None]

PACE_MS = {Level.GENTLE: 3000, Level.EASY: 1500, Level.MEDIUM: 850, Level.HARD: 450}


def pace_of(opponent: Opponent) -> int:
    return opponent.pace_ms or PACE_MS[opponent.level]


def choices(view: ComputerView) -> list[Choice]:
    return [(card, pile) for card in view.hand if card for pile in BOTH if fits(card, view.centre[pile])]


def easy(view: ComputerView) -> Choice | None:
    """The first card that fits, on the first pile that takes it."""
    return next(iter(choices(view)), None)


def medium(view: ComputerView) -> Choice | None:
    """A card that it can follow with another. It remembers nothing of what was played."""

    def merit(choice: Choice) -> tuple[bool, float]:
        card, pile = choice
        rest = [other for other in view.hand if other and other != card]
        left, right = with_side(view.centre, pile, card)
        chain = len(longest_chain(rest, left, right))
        twins = sum(RANK[other] == RANK[card] for other in rest)
        openings = len((NEIGHBOURS[left] | NEIGHBOURS[right]).difference(rest))
        return chain > 0, chain + twins - openings / 4

    return max(choices(view), key=merit, default=None)


def hard(view: ComputerView) -> Choice | None:
    options = choices(view)
    if len(options) < 2:
        return next(iter(options), None)
    odds = opponent_odds(view)
    # Rounded, so that the first of equal choices is taken however the sums were rounded.
    return max(options, key=lambda choice: round(score(view, odds, *choice), 9))


PLAYERS: dict[Level, Player] = {Level.GENTLE: easy, Level.EASY: easy, Level.MEDIUM: medium, Level.HARD: hard}
