"""A round as text: its deal, then a line for each move, timed in milliseconds of play.

    7HAS8D5CQD 7C2D9HTCTD ...    the hands, decks, piles and reserves; "--" is an empty slot
    840 0 7H 1                   seat 0 laid 7H on pile 1
    2210 1 flip                  seat 1 flipped
    9050 0 flip 3C9D...          a flip that refilled the reserves, with the order of that shuffle

Text, because it travels with the table through every commit and is read only once the round is over.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .cards import Card, Stack
from .commands import Refusal
from .position import BOTH, Pile, Position, Seat
from .rules import flip, play

_EMPTY = "--"
_CARD = "[A2-9TJQK][CDHS]"
_DEAL = re.compile(f"(?:(?:{_CARD}|--){{5}} ){{2}}(?:(?:{_CARD}){{0,52}} ){{5}}(?:{_CARD}){{0,52}}")
_MOVE = re.compile(f"([0-9]{{1,12}}) ([01]) (?:({_CARD}) ([01])|flip(?: ((?:{_CARD}){{1,52}}))?)")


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
    """Play the record through the rules. Raises a ValueError that names the first fault."""
    dealt, *moves = record.split("\n")
    if not _DEAL.fullmatch(dealt):
        raise ValueError("its first line is not a deal")
    stacks = [_cards(text) for text in dealt.split(" ")]
    top, bottom = (tuple(None if card == _EMPTY else card for card in hand) for hand in stacks[:2])
    step = Step(0, Position((top, bottom), (stacks[2], stacks[3]), (stacks[4], stacks[5]), (stacks[6], stacks[7])))
    yield step
    for number, move in enumerate(moves, 1):
        try:
            step = _follow(step, move)
        except ValueError as error:
            raise ValueError(f"move {number} is refused: {error}") from None
        yield step


def _follow(step: Step, move: str) -> Step:
    found, position = _MOVE.fullmatch(move), step.position
    if not found:
        raise ValueError("not a move")
    at, seat, card, refill = int(found[1]), BOTH[int(found[2])], found[3], _cards(found[5] or "")
    if position.over:
        raise ValueError("the round was over")
    if at < step.at:
        raise ValueError("its time is before the last one's")
    if not card and bool(refill) == all(position.reserves):
        raise ValueError("a flip has a refill exactly when a reserve is empty")
    pile = BOTH[int(found[4])] if card else None
    after = play(position, seat, card, pile) if card else flip(position, lambda _: refill)
    if isinstance(after, Refusal):
        raise ValueError(after)
    return Step(at, after, seat, card, pile)


def _cards(text: str) -> Stack:
    return tuple(text[start : start + 2] for start in range(0, len(text), 2))
