"""Who meets whom in the next stage, and everyone's place. Pure functions of the results so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TypeAlias


@dataclass
class Standing:
    member: int
    late: bool = False
    removed: bool = False
    out: bool = False  # removed, and has forfeited a match since
    wins: int = 0
    losses: int = 0
    sat_out: bool = False
    lasted: int = 0  # stages before the first loss
    margin: int = 0
    met: set[int] = field(default_factory=set)

    @property
    def unbeaten(self) -> bool:
        return not (self.losses or self.late)


Pair: TypeAlias = tuple[Standing, Standing]


def ranked(standings: Sequence[Standing]) -> list[Standing]:
    """The best first; those who are level keep their order. The first is the champion, once it is over."""
    order = sorted(
        standings,
        key=lambda each: (each.removed, not each.unbeaten, -each.wins - each.sat_out / 2, -each.lasted, -each.margin),
    )
    champion = next((each for each in order if not (each.late or each.removed)), None)
    return sorted(order, key=lambda each: each is not champion)


def is_over(standings: Sequence[Standing]) -> bool:
    return sum(each.unbeaten and not each.out for each in standings) < 2


def next_stage(standings: Sequence[Standing]) -> tuple[list[Pair], Standing | None]:
    """The pairs, and who sits out. It has as few repeats as can be."""
    people = sorted((each for each in ranked(standings) if not each.out), key=lambda each: not each.unbeaten)
    for repeats in count():
        for resting in _who_may_rest(people):
            for pairs, rest, used in _among_the_unbeaten([each for each in people if each is not resting]):
                if used <= repeats and (others := _in_order(rest, repeats - used)) is not None:
                    return pairs + others, resting
    raise AssertionError


def _who_may_rest(people: list[Standing]) -> Sequence[Standing | None]:
    """The lowest first. One who is unbeaten rests only when nobody else can."""
    if len(people) % 2 == 0:
        return [None]
    fresh = [each for each in people[::-1] if not (each.sat_out or each.removed)] or people[::-1]
    return [each for each in fresh if not each.unbeaten] or fresh[:1]


def _among_the_unbeaten(people: list[Standing]) -> Iterator[tuple[list[Pair], list[Standing], int]]:
    """Each way to pair them, with who is left and how many repeats it took."""
    unbeaten, rest = [each for each in people if each.unbeaten], [each for each in people if not each.unbeaten]
    if len(unbeaten) % 2 == 0:
        yield list(zip(unbeaten[::2], unbeaten[1::2], strict=True)), rest, 0
        return
    for odd in unbeaten[::-1]:
        others = [each for each in unbeaten if each is not odd]
        yield [*zip(others[::2], others[1::2], strict=True), (odd, rest[0])], rest[1:], rest[0].member in odd.met


def _in_order(people: list[Standing], repeats: int) -> list[Pair] | None:
    """Each meets the nearest below that leaves the others a way."""
    if not people:
        return []
    first, *others = people
    for second in others:
        left = repeats - (second.member in first.met)
        if left >= 0 and (pairs := _in_order([each for each in others if each is not second], left)) is not None:
            return [(first, second), *pairs]
    return None
