"""A round as text: its deal, then a line for each move, timed in milliseconds of play.

    7HAS8D5CQD 7C2D9HTCTD ...    the hands, decks, piles and reserves; "--" is an empty slot
    840 0 7H 1                   seat 0 laid 7H on pile 1
    2210 1 flip                  seat 1 flipped
    9050 0 flip 3C9D...          a flip that refilled the reserves, with the order of that shuffle

Text, because it travels with the table through every commit and is read only once the round is over.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .cards import Card, Stack
from .commands import Refusal
from .position import BOTH, Pile, Position, Seat
from .rules import flip, play

_EMPTY = "--"


class Step(NamedTuple):
    """A position and the move that led to it: the deal has no seat, and a flip has no card."""

    at: int
    position: Position
    seat: Seat | None = None
    card: Card | None = None
    pile: Pile | None = None


def begin(position: Position) -> str:
    stacks = position.hands + position.decks + position.centre + position.reserves
    return " ".join("".join([card or _EMPTY for card in stack]) for stack in stacks)


def with_play(record: str, at: int, seat: Seat, card: Card, pile: Pile) -> str:
    return f"{record}\n{at} {seat} {card} {pile}"


def with_flip(record: str, at: int, seat: Seat, refill: Stack) -> str:
    return f"{record}\n{at} {seat} flip {''.join(refill)}".rstrip()


def last_moved(record: str) -> int:
    _, newline, line = record.rpartition("\n")
    return int(line.partition(" ")[0]) if newline else 0


def has_play(record: str) -> bool:
    return any("flip" not in line for line in record.split("\n")[1:])


def latest_moves(record: str, most: int) -> Iterator[tuple[Seat, Pile | None]]:
    """Who moved, and on which pile (None for a flip): the newest first, and none from before a refill."""
    for line in reversed(record.split("\n")[1:][-most:]):
        _, by, card, *detail = line.split(" ")
        if card == "flip" and detail:
            return
        yield BOTH[int(by)], None if card == "flip" else BOTH[int(detail[0])]


def steps(record: str) -> Iterator[Step]:
    """Play the record through the rules. Raises ValueError if they refuse a move."""
    dealt, *moves = record.split("\n")
    stacks = [_cards(text) for text in dealt.split(" ")]
    top, bottom = (tuple(None if card == _EMPTY else card for card in hand) for hand in stacks[:2])
    position = Position((top, bottom), (stacks[2], stacks[3]), (stacks[4], stacks[5]), (stacks[6], stacks[7]))
    yield Step(0, position)
    for move in moves:
        step = _follow(position, *move.split(" "))
        position = step.position
        yield step


def _follow(position: Position, at: str, by: str, card: str, detail: str = "") -> Step:
    seat = BOTH[int(by)]
    pile = None if card == "flip" else BOTH[int(detail)]
    after = flip(position, lambda _: _cards(detail)) if pile is None else play(position, seat, card, pile)
    if isinstance(after, Refusal):
        raise ValueError(f"the move at {at} ms is refused: {after}")
    return Step(int(at), after, seat, None if pile is None else card, pile)


def _cards(text: str) -> Stack:
    return tuple(text[start : start + 2] for start in range(0, len(text), 2))
