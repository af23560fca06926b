"""The two moves of Speed."""

from .cards import Card, Shuffle, Stack, fits
from .commands import Refusal
from .position import BOTH, Pile, Position, Seat, with_side


def play(position: Position, seat: Seat, card: Card, pile: Pile | None) -> Position | Refusal:
    """Lay a card on `pile`, or on the first pile from the left that it fits."""
    hand, deck, centre = position.hands[seat], position.decks[seat], position.centre
    if card not in hand:
        return Refusal.NOT_IN_HAND
    if pile is None:
        pile = 0 if fits(card, centre[0][-1]) else 1
    if not fits(card, centre[pile][-1]):
        return Refusal.DOES_NOT_FIT
    slots = list(hand)
    slots[hand.index(card)] = deck[-1] if deck else None
    return Position(
        with_side(position.hands, seat, tuple(slots)),
        with_side(position.decks, seat, deck[:-1]),
        with_side(centre, pile, (*centre[pile], card)),
        position.reserves,
    )


def flip(position: Position, shuffle: Shuffle) -> Position | Refusal:
    """Turn the top card of each reserve on to the pile beside it."""
    if not position.blocked:
        return Refusal.NOT_BLOCKED
    centre, reserves = position.centre, position.reserves
    if not all(reserves):
        cards = shuffle(buried(position) + reserves[0] + reserves[1])
        half = (len(cards) + 1) // 2
        centre, reserves = (centre[0][-1:], centre[1][-1:]), (cards[:half], cards[half:])
    left, right = (centre[pile] + reserves[pile][-1:] for pile in BOTH)
    return Position(position.hands, position.decks, (left, right), (reserves[0][:-1], reserves[1][:-1]))


def buried(position: Position) -> Stack:
    """The centre cards under the two on top."""
    return position.centre[0][:-1] + position.centre[1][:-1]
