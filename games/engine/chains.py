"""Runs of cards that a hand can lay one after another, across both piles."""

from collections.abc import Iterable

from .cards import NEIGHBOURS, Card, Stack
from .position import BOTH, Pile, with_side


def longest_chain(hand: Iterable[Card | None], left: Card, right: Card) -> Stack:
    cards = [card for card in hand if card]
    best: Stack = ()
    for card in cards:
        for top, other in ((left, right), (right, left)):
            if card in NEIGHBOURS[top]:
                chain = (card, *longest_chain((rest for rest in cards if rest != card), card, other))
                if len(chain) == len(cards):
                    return chain
                if len(chain) > len(best):
                    best = chain
    return best


def longest_line(hand: Iterable[Card | None], tops: tuple[Card, Card]) -> tuple[tuple[Card, Pile], ...]:
    """A longest chain, with the pile for each card."""
    cards = [card for card in hand if card]
    lines = (
        ((card, pile), *longest_line((rest for rest in cards if rest != card), with_side(tops, pile, card)))
        for card in cards
        for pile in BOTH
        if card in NEIGHBOURS[tops[pile]]
    )
    return max(lines, key=len, default=())
