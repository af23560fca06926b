"""Match me: the computer's pace at which this player wins half their rounds, estimated round by round."""

from math import exp, log
from typing import NamedTuple

FASTEST_MS, FIRST_MS, SLOWEST_MS = 300, 1500, 4500
CARDS_PER_E = 5  # the margin that says the pace was wrong by a factor of e
LEAST_WEIGHT = 0.15  # of the latest round, so that the pace follows a player who improves


class Estimate(NamedTuple):
    pace_ms: int = FIRST_MS
    rounds: int = 0


def after_round(estimate: Estimate, pace_ms: int, behind: int) -> Estimate:
    """`behind` is the player's cards left less the computer's, which played at `pace_ms`."""
    weight = max(1 / (estimate.rounds + 2), LEAST_WEIGHT)
    pace = estimate.pace_ms * exp(weight * (log(pace_ms / estimate.pace_ms) + behind / CARDS_PER_E))
    return Estimate(min(max(int(pace / 10 + 0.5) * 10, FASTEST_MS), SLOWEST_MS), estimate.rounds + 1)
