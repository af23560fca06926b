"""How Hard weighs a play: its own chain, the opponent's chances by card counting, and the hand left."""

from collections.abc import Sequence

from .cards import RANK, Card
from .chains import longest_chain
from .position import Pile
from .view import ComputerView

# Fitted by `python -m bench.tune`, in the order of `features`.
WEIGHTS = {
    "chain": 1.28,
    "can_follow": -0.52,
    "follows_here": -1.29,
    "follows_there": 6.31,
    "opponent_plays": -7.85,
    "opponent_cards": -7.78,
    "chain_undisturbed": 7.62,
    "reply_here_helps": 1.02,
    "reply_there_helps": 5.83,
    "covered_here": 3.91,
    "covered_there": -8.98,
    "twins": 1.8,
    "reach": 1.13,
    "reach_unseen": 2.91,
    "neighbours": 2.44,
    "scarcity": -1.26,
    "stranded": -2.15,
    "late_chain": -2.98,
    "late_opponent_plays": -5.13,
    "late_reach": -1.33,
}

PASSED = 0.02  # what is left of a rank's odds when the opponent could have played it, and played nothing
ONE_OF_SEVERAL = 0.7  # the same, when they played some other card
DRAWN = 0.15  # how much of a doubt goes with each card that they draw
_AROUND = [frozenset(((rank - 1) % 13, (rank + 1) % 13)) for rank in range(13)]


def score(view: ComputerView, odds: Sequence[float], card: Card, pile: Pile) -> float:
    return sum(w * value for w, value in zip(WEIGHTS.values(), features(view, odds, card, pile), strict=True))


def opponent_odds(view: ComputerView) -> list[float]:
    """How likely each unseen card of a rank is to be in the other hand, going by the chances it let pass."""
    odds = [1.0] * 13

    def doubt(tops: tuple[Card, Card], factor: float) -> None:
        for rank in _AROUND[RANK[tops[0]]] | _AROUND[RANK[tops[1]]]:
            odds[rank] *= factor

    before = ""
    for move in view.recent:
        if move.kind == "theirs":
            doubt(move.tops, ONE_OF_SEVERAL)
            odds = [odd + (1 - odd) * DRAWN for odd in odds]
        elif move.kind == "flip" or before == "mine":
            doubt(move.tops, PASSED)
        before = move.kind
    if before == "mine":
        doubt(view.centre, PASSED)
    return odds


def features(view: ComputerView, odds: Sequence[float], card: Card, pile: Pile) -> tuple[float, ...]:
    rest = [other for other in view.hand if other and other != card]
    ranks = [RANK[other] for other in rest]
    held = set(ranks)
    here, there = RANK[card], RANK[view.centre[1 - pile]]
    unseen = [4] * 13
    for known in (card, *rest, *view.seen):
        unseen[RANK[known]] -= 1
    pool, holds = sum(unseen), view.opponent_holds

    def count(among: frozenset[int]) -> int:
        return sum(unseen[rank] for rank in among)

    likely = [left * odd for left, odd in zip(unseen, odds, strict=True)]
    total = sum(likely)

    def share(among: frozenset[int]) -> float:
        return sum(likely[rank] for rank in among) / total

    def opponent_holds(among: frozenset[int]) -> float:
        return 1 - (1 - share(among)) ** holds

    chain = len(longest_chain(rest, card, view.centre[1 - pile]))
    reach = frozenset[int]().union(*(_AROUND[rank] for rank in held))
    open_ranks = _AROUND[here] | _AROUND[there]
    opponent_plays = opponent_holds(open_ranks)
    late = view.deck == 0
    return (
        chain,
        chain > 0,
        here in reach,
        there in reach,
        opponent_plays,
        share(open_ranks) * holds,
        chain * (1 - opponent_plays),
        opponent_holds(_AROUND[here] & reach),
        opponent_holds(_AROUND[there] & reach),
        (here in reach) * opponent_holds(_AROUND[here] - reach),
        (there in reach) * opponent_holds(_AROUND[there] - reach),
        ranks.count(here),
        len(reach) / 2,
        count(reach) / pool * 6,
        len(held & reach) / 2,
        unseen[here] / pool * 13,
        count(_AROUND[here]) / pool * 6,
        late * chain,
        late * opponent_plays,
        late * len(reach) / 2,
    )
