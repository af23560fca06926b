"""A head start: cards move from one deck to the other, so that two people of unequal speed have an even race."""

from typing import Annotated

from msgspec import Meta, Struct

from .position import DECK, OTHER, Position, Seat, with_side

MOST_CARDS = 10


class HeadStart(Struct, frozen=True, gc=False):
    seat: Seat  # whom it favours
    cards: Annotated[int, Meta(ge=0, le=MOST_CARDS)]

    @property
    def opposite(self) -> "HeadStart":
        return HeadStart(OTHER[self.seat], self.cards)


EVEN = HeadStart(0, 0)


def given(position: Position, head_start: HeadStart) -> Position:
    """Move its cards from the bottom of the favoured deck to the bottom of the other. Its opposite moves them back."""
    seat, other, cards = head_start.seat, OTHER[head_start.seat], head_start.cards
    if not cards or not position.decks[other]:
        return position
    decks = with_side(position.decks, seat, position.decks[seat][cards:])
    decks = with_side(decks, other, position.decks[seat][:cards] + position.decks[other])
    return Position(position.hands, decks, position.centre, position.reserves)


def after_round(head_start: HeadStart, loser: Seat, cards_left: int) -> HeadStart:
    """It moves in the loser's favour by half of their cards left, rounded up."""
    before = head_start.cards if head_start.seat == loser else -head_start.cards
    favour = min(before + (cards_left + 1) // 2, MOST_CARDS)
    if favour == 0:
        return EVEN
    return HeadStart(loser, favour) if favour > 0 else HeadStart(OTHER[loser], -favour)


def uneven_counts(deal: Position) -> tuple[int, int] | None:
    """How many cards each player has in a deal with a head start. Any other position gives None."""
    first, second = (len(deck) for deck in deal.decks)
    if first + second != 2 * DECK or not 0 < abs(first - DECK) <= MOST_CARDS:
        return None
    return deal.cards_left(0), deal.cards_left(1)
