"""Cards, and the one relation between them that matters."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeAlias

Card: TypeAlias = str  # a rank, then a suit: "7H"
Stack: TypeAlias = tuple[Card, ...]  # the last card is the top
Shuffle: TypeAlias = Callable[[Sequence[Card]], Stack]

RANKS = "A23456789TJQK"
SUITS = "CDHS"
PACK: Stack = tuple(rank + suit for rank in RANKS for suit in SUITS)
HIDDEN = "??"

RANK: dict[Card, int] = {card: RANKS.index(card[0]) for card in PACK}
NEIGHBOURS: dict[Card, frozenset[Card]] = {
    card: frozenset(other for other in PACK if (RANK[card] - RANK[other]) % 13 in (1, 12)) for card in PACK
}


def fits(card: Card, top: Card) -> bool:
    """One rank up or down; the ace joins the king and the two."""
    return card in NEIGHBOURS[top]


def shuffle_with(random: Random) -> Shuffle:
    return lambda cards: tuple(random.sample(cards, len(cards)))
