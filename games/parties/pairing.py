"""Who meets whom in the next stage, and everyone's place. Pure functions of the results so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import TypeAlias


@dataclass
class Standing:
    member: int
    late: bool = False
    removed: bool = False
    missed: int = 0  # stages for which they were away
    unplayed: int = 0  # matches to which they were called, and for which they did not get ready
    wins: int = 0
    played_wins: int = 0  # those in which a card was laid
    losses: int = 0
    sat_out: int = 0
    lasted: int = 0  # stages before the first loss
    margin: int = 0
    met: set[int] = field(default_factory=set)

    @property
    def unbeaten(self) -> bool:
        return not (self.losses or self.late or self.missed or self.removed)

    @property
    def was_absent(self) -> bool:
        return bool(self.missed or self.unplayed)


Pair: TypeAlias = tuple[Standing, Standing]


def ranked(standings: Sequence[Standing]) -> list[Standing]:
    """The best first. Those who are level keep their order."""
    return sorted(standings, key=_rank)


def _rank(each: Standing) -> tuple[float, ...]:
    score = each.wins + each.sat_out / 2
    return each.removed, not each.unbeaten, -score, -each.lasted, each.was_absent, -each.margin


def champion(standings: Sequence[Standing]) -> Standing | None:
    """The best placed of those who were there from the start and have won a match that was played."""
    return next((each for each in ranked(standings) if each.played_wins and not (each.late or each.removed)), None)


def final_order(standings: Sequence[Standing]) -> list[Standing]:
    """The champion comes first, and nobody who was absent comes before the last of the others to be beaten."""
    first = champion(standings)
    others = [each for each in ranked(standings) if each is not first]
    present = [each for each in others if not each.was_absent]
    if present:
        finalist = max(present, key=lambda each: each.lasted)
        down_to = others.index(finalist) + 1
        others[:down_to] = sorted(others[:down_to], key=lambda each: each.was_absent)
    return [first, *others] if first else others


def podium(order: Sequence[Standing]) -> list[Standing]:
    """The first three of the final order, as far as each has won a match that was played."""
    if champion(order) is None:
        return []
    return list(takewhile(lambda each: each.played_wins, order[:3]))


def is_over(standings: Sequence[Standing], stages: int) -> bool:
    """A leader whom nobody has played against gets a few more stages in which to earn the title."""
    unbeaten = [each for each in standings if each.unbeaten]
    if len(unbeaten) > 1:
        return False
    earned = unbeaten[0].played_wins if unbeaten else champion(standings)
    eligible = sum(not (each.late or each.removed) for each in standings)
    return bool(earned) or eligible < 2 or stages > len(standings).bit_length()


def next_stage(standings: Sequence[Standing]) -> tuple[list[Pair], Standing | None]:
    """The pairs, and who sits out, among those who are here. It has as few repeats as can be."""
    people = ranked([each for each in standings if not each.removed])
    for repeats in count():
        for resting in _who_may_rest(people):
            for pairs, rest, used in _among_the_unbeaten([each for each in people if each is not resting]):
                if used <= repeats and (others := _in_order(rest, repeats - used)) is not None:
                    return pairs + others, resting
    raise AssertionError


def _who_may_rest(people: list[Standing]) -> Sequence[Standing | None]:
    """Those who have rested least, the lowest first. One who is unbeaten rests only when nobody else can."""
    if len(people) % 2 == 0:
        return [None]
    least = min(each.sat_out for each in people)
    fresh = [each for each in people[::-1] if each.sat_out == least]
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
