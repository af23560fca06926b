"""Runs of cards that a hand can lay one after another, across both piles."""

from collections.abc import Iterable

from .cards import NEIGHBOURS, Card, Stack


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
