"""Simulated people for the arena, on a simulated clock. They are models, fitted to no measured person."""

from collections.abc import Callable, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count
from random import Random
from typing import NamedTuple

from . import fumbles
from .cards import Card, fits, shuffle_with
from .commands import Command, Flip, Join, Play, Ready, SetLevel, Turn
from .lifecycle import Dealer, apply, next_turn
from .position import Position, Seat, deal
from .slow_connections import held_ms
from .table import Mode, Opponent, Phase, Table, new_table

_SPREAD = 0.35  # of the logarithm of a reaction
_COMMITTED_MS = 250  # a finger that is this close to its card goes on, whatever has changed
_DOUBLE_TAP_MS = 300


class Looker(NamedTuple):
    reaction_ms: int  # the median; half as long within a chain
    wrong: float = 0.05  # the share of presses that land on another slot
    delay_ms: int = 40  # each way; there is none against the computer


class Drummer(NamedTuple):
    """Presses the five slots in turn, and never looks."""

    per_second: float
    delay_ms: int = 40


class Played(NamedTuple):
    table: Table
    freezes: tuple[int, ...]


class _Round:
    def __init__(self, mode: Mode, seed: str) -> None:
        self.random = Random(f"people {seed}")
        self.now = 0.0
        self.dealer = Dealer(shuffle_with(Random(f"cards {seed}")), countdown_ms=0)
        self.table = new_table(mode, deal(self.dealer.shuffle))
        self.hands: list[_Hand] = []
        self._events: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def after(self, ms: float, event: Callable[[], None]) -> None:
        heappush(self._events, (self.now + ms, next(self._order), event))

    def submit(self, seat: Seat, command: Command) -> None:
        result = apply(self.table, seat, command, int(self.now), self.dealer)
        if isinstance(result, Table) and result is not self.table:
            self.table = result
            for hand in self.hands:
                self.after(hand.delay, partial(hand.see, result))
            if (due := next_turn(result)) is not None:
                self.after(max(0, due + 1 - self.now), partial(self.submit, 1, Turn()))

    def run(self) -> None:
        while self.table.phase is Phase.PLAYING:
            self.now, _, event = heappop(self._events)
            event()


class _Hand:
    """A person's page, which applies strict play, and the flips that anybody makes."""

    def __init__(self, round_: _Round, seat: Seat, delay: int, strict: bool) -> None:
        self.round, self.seat, self.strict, self.seen = round_, seat, strict, round_.table
        self.delay = delay if round_.table.mode is Mode.ONLINE else 0
        self.fumbles, self.freezes = fumbles.Fumbles(), 0
        self.hold = 0  # before a move is sent, to even out the delays
        self._fitted: dict[Card, float] = {}
        self._played_at: dict[int, float] = {}

    def fitting(self, position: Position) -> list[Card]:
        return [card for card in position.hands[self.seat] if card and any(fits(card, top) for top in position.tops)]

    def see(self, table: Table) -> None:
        self._fitted.update(dict.fromkeys(self.fitting(self.seen.position), self.round.now))
        self.seen = table
        if table.position.blocked:
            flip = partial(self.round.submit, self.seat, Flip(table.round, table.flips))
            self.round.after(self.round.random.uniform(500, 1000) + self.hold + self.delay, flip)

    def press(self, slot: int) -> None:
        now, card = self.round.now, self.seen.position.hands[self.seat][slot]
        if not card or now < self.fumbles.thaws_at or now - self._played_at.get(slot, -1000) < _DOUBLE_TAP_MS:
            return
        if card in self.fitting(self.seen.position):
            self._played_at[slot] = now
            play = partial(self.round.submit, self.seat, Play(self.seen.round, card, None))
            self.round.after(self.hold + self.delay, play)
        elif self.strict and now - self._fitted.get(card, -1000) >= fumbles.BEATEN_MS:
            self.fumbles = fumbles.missed(self.fumbles, now)
            if self.fumbles.thaws_at > now:
                self.freezes += 1


class _Drumming(_Hand):
    def drum(self, gap: float, slot: int = 0) -> None:
        self.press(slot)
        self.round.after(gap * self.round.random.uniform(0.8, 1.2), partial(self.drum, gap, (slot + 1) % 5))


class _Looking(_Hand):
    person: Looker
    _aim: tuple[Card, float] | None = None  # a card, and when it will be pressed

    def see(self, table: Table) -> None:
        held = self.seen.position.hands[self.seat]
        super().see(table)
        last, cards = table.last, self.fitting(table.position)
        if self._aim and (self._aim[0] in cards or self._aim[1] - self.round.now < _COMMITTED_MS):
            return
        mine = last.card if last and last.seat == self.seat else None
        chain = [card for card in cards if mine and card in held and fits(card, mine)]
        self._look(chain or cards, 0.5 if chain else 1)

    def _look(self, cards: Sequence[Card], share: float = 1) -> None:
        random, now = self.round.random, self.round.now
        self._aim = None
        if cards:
            wait = max(self.person.reaction_ms * share * random.lognormvariate(0, _SPREAD), self.fumbles.thaws_at - now)
            self._aim = random.choice(cards), now + wait
            self.round.after(wait, partial(self._strike, self._aim))

    def _strike(self, aim: tuple[Card, float]) -> None:
        if aim is not self._aim:
            return
        hand, random = self.seen.position.hands[self.seat], self.round.random
        self._aim = None
        if aim[0] in hand:
            slip = random.randrange(1, 5) if random.random() < self.person.wrong else 0
            self.press((hand.index(aim[0]) + slip) % 5)
        self.round.after(2 * self.delay + self.hold + 1, self._look_again)

    def _look_again(self) -> None:
        if not self._aim:
            self._look(self.fitting(self.seen.position))


def race(
    first: Looker | Drummer, second: Looker | Drummer | Opponent, seed: str, strict: bool, evened_ms: int = 0
) -> Played:
    """`evened_ms` is the longest that the nearer player's page waits before it sends a move."""
    round_ = _Round(Mode.COMPUTER if isinstance(second, Opponent) else Mode.ONLINE, seed)
    if isinstance(second, Opponent):
        round_.submit(0, SetLevel(second.level, second.pace_ms))
    for seat, person in zip(round_.table.owners, (first, second), strict=False):
        if isinstance(person, Looker):
            looking = _Looking(round_, seat, person.delay_ms, strict)
            looking.person = person
            round_.hands.append(looking)
        elif isinstance(person, Drummer):
            drumming = _Drumming(round_, seat, person.delay_ms, strict)
            round_.hands.append(drumming)
            round_.after(drumming.delay + 1, partial(drumming.drum, 1000 / person.per_second))
    for hand, other in zip(round_.hands, reversed(round_.hands), strict=True):
        hand.hold = held_ms(2 * hand.delay, 2 * other.delay, evened_ms)
    for seat in round_.table.owners:
        round_.submit(seat, Join(str(seat), ""))
        round_.submit(seat, Ready())
    round_.run()
    return Played(round_.table, tuple(hand.freezes for hand in round_.hands))
