"""What a round's record says about how each player played."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from statistics import median
from typing import Any, Literal, NamedTuple

from ..engine.cards import NEIGHBOURS, Card
from ..engine.chains import longest_chain, longest_line
from ..engine.head_start import uneven_counts
from ..engine.position import BOTH, OTHER, Pile, Position, Seat
from ..engine.record import Step

VERSION = 1  # of the figures: raise it when their meaning changes, and stored ones are worked out again
MOMENTS = 3
LEAST_WAIT_MS = 1000  # a shorter wait is no fault
_CLEARLY = 1.15  # times as quick


class Figures(NamedTuple):
    reaction_ms: int | None  # None for a player who laid no card
    longest_chain: int
    covered: int  # times that the opponent's card left one of the player's without a pile


class Wait(NamedTuple):
    """From `step`, the card fitted all the while, and the player laid nothing."""

    cost_ms: int
    step: int
    card: Card
    waited_ms: int


class MissedChain(NamedTuple):
    """At `step` the player laid the card on the pile, where `line` would have laid more."""

    cost_ms: int
    step: int
    card: Card
    pile: Pile
    line: tuple[tuple[Card, Pile], ...]
    instead: int  # the longest that their own choice allowed


class Delays(NamedTuple):
    """What the network added to one player's times. A replay that was stored without these figures has none."""

    lag_ms: int = 0
    stalls: Sequence[Sequence[int]] = ()  # from and until when, in milliseconds of play

    @property
    def stalled_ms(self) -> int:
        return sum(until - since for since, until in self.stalls)

    def own_time(self, steps: Sequence[Step], begun: int, until: int, seat: Seat, card: Card) -> int:
        """From step `begun` until then, less the network's part. The page shows one's own play without waiting."""
        since = steps[begun].at
        foreseen = is_play(steps[begun], seat) and card in steps[begun - 1].position.hands[seat]
        stalled = sum(max(0, min(until, end) - max(since, start)) for start, end in self.stalls)
        return max(0, until - since - stalled - (0 if foreseen else self.lag_ms))


NO_DELAYS = Delays()


def delays_of(notes: dict[str, Any] | None) -> tuple[Delays, Delays]:
    lags, stalls = (notes or {}).get("lags", (0, 0)), (notes or {}).get("stalls", ())
    first, second = (Delays(lags[seat], [times for whose, *times in stalls if whose == seat]) for seat in BOTH)
    return first, second


def figures(steps: Sequence[Step], seat: Seat, delays: Delays = NO_DELAYS) -> Figures:
    fitting = [playable(step.position, seat) for step in steps]
    reactions = list(_reactions(steps, fitting, seat, delays))
    runs = [len(list(run)) for mine, run in groupby(is_play(step, seat) for step in steps) if mine]
    return Figures(
        reaction_ms=round(median(reactions)) if reactions else None,
        longest_chain=max(runs, default=0),
        covered=sum(
            is_play(step, OTHER[seat]) and not set(before).issubset(after)
            for step, (before, after) in zip(steps[1:], pairwise(fitting), strict=True)
        ),
    )


def moments(
    steps: Sequence[Step], seat: Seat, delays: Delays = NO_DELAYS, ended_at: int = 0
) -> list[Wait | MissedChain]:
    """The costliest first. A wait costs what it took beyond a brisk one, and a lost card costs a usual wait."""
    # A round that ended without a move, as by a forfeit, ended in a wait.
    to_the_end = list(steps)
    if ended_at > steps[-1].at:
        to_the_end.append(Step(ended_at, steps[-1].position))
    waits = list(_waits(to_the_end, seat, delays))
    usual = round(median(wait.waited_ms for wait in waits)) if waits else 0
    brisk = min(usual, LEAST_WAIT_MS)
    long = [wait._replace(cost_ms=wait.waited_ms - brisk) for wait in waits if wait.waited_ms >= LEAST_WAIT_MS]
    found: list[Wait | MissedChain] = [*long, *_missed_chains(steps, seat, usual)]
    return sorted(found, key=lambda moment: -moment.cost_ms)[:MOMENTS]


def reason(
    steps: Sequence[Step], seat: Seat, delays: Sequence[Delays] = (NO_DELAYS, NO_DELAYS)
) -> Literal["head_start", "speed", "missed", "chains", "covered", "cards"]:
    """What most plainly set the winner apart, in a round that ended with the last card."""
    won = steps[-1].position.winner == seat
    seats = (seat, OTHER[seat]) if won else (OTHER[seat], seat)
    if uneven_counts(steps[0].position) and cards_laid(steps, seats[0]) < cards_laid(steps, seats[1]):
        return "head_start"
    winner, loser = (figures(steps, each, delays[each]) for each in seats)
    if winner.reaction_ms is not None and loser.reaction_ms and winner.reaction_ms * _CLEARLY < loser.reaction_ms:
        return "speed"
    if not won and missed_chains(steps, seat):
        return "missed"
    if winner.longest_chain > loser.longest_chain:
        return "chains"
    return "covered" if loser.covered > winner.covered else "cards"


def cards_laid(steps: Sequence[Step], seat: Seat) -> int:
    return steps[0].position.cards_left(seat) - steps[-1].position.cards_left(seat)


def missed_chains(steps: Sequence[Step], seat: Seat) -> int:
    return len(list(_missed_chains(steps, seat, 0)))


def is_play(step: Step, seat: Seat) -> bool:
    return step.seat == seat and step.card is not None


def playable(position: Position, seat: Seat) -> list[Card]:
    left, right = position.tops
    on_left, on_right = NEIGHBOURS[left], NEIGHBOURS[right]
    return [card for card in position.hands[seat] if card and (card in on_left or card in on_right)]


def _reactions(steps: Sequence[Step], fitting: Sequence[list[Card]], seat: Seat, delays: Delays) -> Iterator[int]:
    """`fitting` has the cards that the player could lay at each step."""
    since: dict[Card, int] = {}
    for index, step in enumerate(steps):
        if step.card and step.seat == seat:
            yield delays.own_time(steps, since[step.card], step.at, seat, step.card)
        since = {card: since.get(card, index) for card in fitting[index]}


def _waits(steps: Sequence[Step], seat: Seat, delays: Delays) -> Iterator[Wait]:
    """Between one play of theirs and the next: the card that fitted for longest without a break."""
    since: dict[Card, int] = {}
    ended: list[Wait] = []
    for index, step in enumerate(steps):
        acted = is_play(step, seat) or index == len(steps) - 1
        fitting = playable(step.position, seat)
        for card in [card for card in since if acted or card not in fitting]:
            begun = since.pop(card)
            ended.append(Wait(0, begun, card, delays.own_time(steps, begun, step.at, seat, card)))
        if acted and ended:
            yield max(ended, key=lambda wait: (wait.waited_ms, wait.card == step.card))
            ended = []
        since = {card: since.get(card, index) for card in fitting}


def _missed_chains(steps: Sequence[Step], seat: Seat, card_ms: int) -> Iterator[MissedChain]:
    """Judged by the hand and the two tops alone: the player could not see the card that they would draw."""
    for index, (before, after) in enumerate(pairwise(steps)):
        if after.card and after.pile is not None and after.seat == seat:
            hand = before.position.hands[seat]
            best = len(longest_chain(hand, *before.position.tops))
            instead = 1 + len(longest_chain((card for card in hand if card != after.card), *after.position.tops))
            # Unless the cards that they drew made up for it.
            if best > instead and best > len(list(takewhile(lambda step: is_play(step, seat), steps[index + 1 :]))):
                line = longest_line(hand, before.position.tops)
                yield MissedChain((best - instead) * card_ms, index, after.card, after.pile, line, instead)
