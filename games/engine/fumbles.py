"""Strict play's one rule. The page applies it; this copy is for the arena. Times are milliseconds of play."""

from math import inf
from typing import NamedTuple

WINDOW_MS = 2000
FREEZE_MS = 1000
LONG_FREEZE_MS = 2000
BEATEN_MS = 400  # a card that fitted so lately was beaten, and is no fumble


class Fumbles(NamedTuple):
    missed_at: float = -inf
    thaws_at: float = -inf


def missed(fumbles: Fumbles, now: float) -> Fumbles:
    """A hand that is not frozen has tried a card that does not fit."""
    if now - fumbles.thaws_at <= WINDOW_MS:
        return Fumbles(now, now + LONG_FREEZE_MS)
    return Fumbles(now, now + FREEZE_MS if now - fumbles.missed_at <= WINDOW_MS else fumbles.thaws_at)
