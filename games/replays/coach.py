"""What a round's record says about how each player played."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from ..engine.cards import Card, Stack, fits
from ..engine.chains import longest_chain
from ..engine.position import Position, Seat
from ..engine.record import Step

MOMENTS = 3


class Figures(NamedTuple):
    won: bool
    time_ms: int
    reaction_ms: int | None  # None for a player who laid no card
    longest_chain: int
    lost_races: int


class Moment(NamedTuple):
    """A card left waiting or, if `chain` is set, a longer chain missed by playing `card`."""

    cost_ms: int
    step: int  # the position in which the chance was there
    card: Card
    waited_ms: int = 0
    chain: Stack = ()


def figures(steps: Sequence[Step], seat: Seat) -> Figures:
    reactions = list(_reactions(steps, seat))
    runs = [len(list(run)) for mine, run in groupby(_is_play(step, seat) for step in steps) if mine]
    return Figures(
        won=steps[-1].position.winner == seat,
        time_ms=steps[-1].at,
        reaction_ms=round(median(reactions)) if reactions else None,
        longest_chain=max(runs, default=0),
        lost_races=sum(_lost_race(before, after, seat) for before, after in pairwise(steps)),
    )


def moments(steps: Sequence[Step], seat: Seat) -> list[Moment]:
    """The costliest first. A wait costs its excess over the player's usual one, which a lost card costs too."""
    waits = list(_waits(steps, seat))
    usual = round(median(wait.waited_ms for wait in waits)) if waits else 0
    found = [wait._replace(cost_ms=wait.waited_ms - usual * (len(waits) > 1)) for wait in waits]
    found += _missed_chains(steps, seat, usual)
    return sorted((moment for moment in found if moment.cost_ms > 0), key=lambda m: -m.cost_ms)[:MOMENTS]


def _is_play(step: Step, seat: Seat) -> bool:
    return step.seat == seat and step.card is not None


def _playable(position: Position, seat: Seat) -> list[Card]:
    return [card for card in position.hands[seat] if card and any(fits(card, top) for top in position.tops)]


def _reactions(steps: Sequence[Step], seat: Seat) -> Iterator[int]:
    since: dict[Card | None, int] = {}
    for step in steps:
        if _is_play(step, seat):
            yield step.at - since[step.card]
        since = {card: since.get(card, step.at) for card in _playable(step.position, seat)}


def _lost_race(before: Step, after: Step, seat: Seat) -> bool:
    """The opponent covered a pile that one of the player's cards needed."""
    covered = after.card is not None and after.seat != seat
    return covered and not set(_playable(before.position, seat)) <= set(_playable(after.position, seat))


def _waits(steps: Sequence[Step], seat: Seat) -> Iterator[Moment]:
    """Each stretch in which the player could have played, up to their play or the loss of the chance."""
    begun: Moment | None = None
    for index, step in enumerate(steps):
        cards = _playable(step.position, seat) if index < len(steps) - 1 else []
        if begun and (_is_play(step, seat) or not cards):
            yield begun._replace(waited_ms=step.at - steps[begun.step].at)
            begun = None
        if cards and not begun:
            begun = Moment(0, index, cards[0])


def _missed_chains(steps: Sequence[Step], seat: Seat, card_ms: int) -> Iterator[Moment]:
    """Judged by the hand and the two tops alone: the player could not see the card that they would draw."""
    for index, (before, after) in enumerate(pairwise(steps)):
        if after.card and after.seat == seat:
            hand = before.position.hands[seat]
            best = longest_chain(hand, *before.position.tops)
            rest = longest_chain((card for card in hand if card != after.card), *after.position.tops)
            if (lost := len(best) - 1 - len(rest)) > 0:
                yield Moment(lost * card_ms, index, after.card, chain=best)
