"""The three computer players. Each takes a view and nothing else."""

from collections.abc import Callable
from typing import TypeAlias

from .cards import Card, fits
from .commands import Level
from .judgement import score
from .position import BOTH, Pile, with_side
from .view import ComputerView

Choice: TypeAlias = tuple[Card, Pile]
Player: TypeAlias = Callable[[ComputerView], Choice | None]

PACE_MS = {Level.EASY: 1500, Level.MEDIUM: 850, Level.HARD: 450}


def choices(view: ComputerView) -> list[Choice]:
    return [(card, pile) for card in view.hand if card for pile in BOTH if fits(card, view.centre[pile])]


def easy(view: ComputerView) -> Choice | None:
    """The first card that fits, on the first pile that takes it."""
    return next(iter(choices(view)), None)


def medium(view: ComputerView) -> Choice | None:
    """A card that it can follow with another, if it has one."""

    def followers(choice: Choice) -> int:
        card, pile = choice
        rest = [other for other in view.hand if other and other != card]
        return sum(any(fits(other, top) for other in rest) for top in with_side(view.centre, pile, card))

    return max(choices(view), key=followers, default=None)


def hard(view: ComputerView) -> Choice | None:
    options = choices(view)
    if len(options) < 2:
        return next(iter(options), None)
    return max(options, key=lambda choice: score(view, *choice))


PLAYERS: dict[Level, Player] = {Level.EASY: easy, Level.MEDIUM: medium, Level.HARD: hard}
