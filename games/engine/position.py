"""Where the 52 cards lie."""

from collections import Counter
from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct

from .cards import NEIGHBOURS, PACK, Card, Shuffle, Stack

Seat: TypeAlias = Literal[0, 1]
Pile: TypeAlias = Literal[0, 1]
Hand: TypeAlias = tuple[Card | None, ...]
T = TypeVar("T")

BOTH: tuple[Literal[0, 1], Literal[0, 1]] = (0, 1)
OTHER: tuple[Literal[0, 1], Literal[0, 1]] = (1, 0)
SLOTS = 5
DECK = 15  # cards in each player's deck, in an even deal
_WHOLE_PACK = frozenset(PACK)


class Position(Struct, frozen=True, gc=False):
    """Building one that the game could not hold raises a ValueError that names the fault."""

    hands: tuple[Hand, Hand]
    decks: tuple[Stack, Stack]
    centre: tuple[Stack, Stack]
    reserves: tuple[Stack, Stack]

    def __post_init__(self) -> None:
        hands, decks, centre, reserves = self.hands, self.decks, self.centre, self.reserves
        for side in BOTH:
            if len(hands[side]) != SLOTS:
                raise ValueError(f"hand {side} has {len(hands[side])} slots, and needs {SLOTS}")
            if decks[side] and None in hands[side]:
                raise ValueError(f"hand {side} has an empty slot, which needs an empty deck")
            if not centre[side]:
                raise ValueError(f"centre pile {side} has no card")
        held = hands[0] + hands[1]
        cards = held + decks[0] + decks[1] + centre[0] + centre[1] + reserves[0] + reserves[1]
        if len(cards) - held.count(None) != len(PACK) or len(_WHOLE_PACK.intersection(cards)) != len(PACK):
            raise ValueError(_pack_faults([card for card in cards if card is not None]))

    @property
    def tops(self) -> tuple[Card, Card]:
        return self.centre[0][-1], self.centre[1][-1]

    @property
    def blocked(self) -> bool:
        held = self.hands[0] + self.hands[1]
        left, right = self.centre
        return NEIGHBOURS[left[-1]].isdisjoint(held) and NEIGHBOURS[right[-1]].isdisjoint(held)

    @property
    def winner(self) -> Seat | None:
        if not any(self.hands[0]):
            return 0
        return None if any(self.hands[1]) else 1

    @property
    def over(self) -> bool:
        """Won, or drawn: no flip could ever bring a card that either hand can use."""
        if self.winner is not None:
            return True
        if not self.blocked:
            return False
        held = self.hands[0] + self.hands[1]
        stacks = self.centre + self.reserves
        return all(NEIGHBOURS[card].isdisjoint(held) for stack in stacks for card in stack)

    def can_play(self, seat: Seat) -> bool:
        left, right = self.tops
        return not (NEIGHBOURS[left].isdisjoint(self.hands[seat]) and NEIGHBOURS[right].isdisjoint(self.hands[seat]))

    def cards_left(self, seat: Seat) -> int:
        return len(self.decks[seat]) + SLOTS - self.hands[seat].count(None)


def _pack_faults(cards: list[Card]) -> str:
    counts = Counter(cards)
    faults = {
        "not a card": [repr(card[:20]) for card in counts if card not in _WHOLE_PACK],
        "doubled": [card for card in PACK if counts[card] > 1],
        "missing": [card for card in PACK if not counts[card]],
    }
    return "; ".join(f"{fault}: {', '.join(found)}" for fault, found in faults.items() if found)


def deal(shuffle: Shuffle) -> Position:
    cards = shuffle(PACK)
    return Position(
        hands=(cards[0:5], cards[5:10]),
        decks=(cards[10:25], cards[25:40]),
        centre=(cards[40:41], cards[41:42]),
        reserves=(cards[42:47], cards[47:52]),
    )


def with_side(pair: tuple[T, T], side: int, value: T) -> tuple[T, T]:
    return (pair[0], value) if side else (value, pair[1])
