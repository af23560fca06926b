"""The computer's levels against each other at equal pace, and against simulated people, on a simulated clock."""

from math import sqrt
from random import Random
from typing import NamedTuple

from . import matching
from .cards import shuffle_with
from .commands import Command, Flip, Join, Level, NewDeal, Play, Ready, SetHeadStart
from .computer import Player, easy
from .lifecycle import Dealer, apply
from .people import Drummer, Looker, race
from .position import BOTH, Seat, deal
from .table import Mode, Opponent, Phase, Table, new_table
from .view import computer_view

_PACE_MS = 1000


class Tally(NamedTuple):
    wins: int
    losses: int
    draws: int

    @property
    def rate(self) -> float:
        return (self.wins + self.draws / 2) / sum(self)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the win rate."""
        rounds, z = sum(self), 1.96
        middle = self.rate + z * z / (2 * rounds)
        spread = z * sqrt(self.rate * (1 - self.rate) / rounds + z * z / (4 * rounds * rounds))
        return (middle - spread) / (1 + z * z / rounds), (middle + spread) / (1 + z * z / rounds)


class _SteadyPair:
    """Two players at one device, each of whom acts at a steady pace."""

    def __init__(self, players: tuple[Player, Player], paces: tuple[int, int], seed: str) -> None:
        self.players, self.paces, self.now = players, paces, 0
        self.offsets = Random(f"clocks {seed}")
        self.dealer = Dealer(shuffle_with(Random(f"cards {seed}")), countdown_ms=0)
        self.table = new_table(Mode.LOCAL, deal(self.dealer.shuffle))
        self.submit(Join("arena", ""))

    def submit(self, command: Command) -> None:
        result = apply(self.table, 0, command, self.now, self.dealer)
        if not isinstance(result, Table):
            raise ValueError(f"{command} is refused: {result}")
        self.table = result

    def play(self) -> Table:
        """One round, on a new deal if the last one is over."""
        if self.table.phase is Phase.FINISHED:
            self.submit(NewDeal(self.table.round))
        self.submit(Ready())
        due = self._first_turns()
        while self.table.phase is Phase.PLAYING:
            if self.table.position.blocked:
                self.submit(Flip(self.table.round, self.table.flips))
                due = self._first_turns()
                continue
            seat: Seat = 0 if due[0] < due[1] else 1
            self.now = due[seat]
            due[seat] += self.paces[seat]
            if choice := self.players[seat](computer_view(self.table, seat)):
                self.submit(Play(self.table.round, *choice))
        return self.table

    def _first_turns(self) -> list[int]:
        """At the start and after a flip, each clock restarts at a random offset."""
        offsets = self.offsets.sample(range(min(self.paces)), 2)
        return [self.now + pace + offset for pace, offset in zip(self.paces, offsets, strict=True)]


def play_round(players: tuple[Player, Player], seed: str) -> Table:
    """Both act once a second."""
    return _SteadyPair(players, (_PACE_MS, _PACE_MS), seed).play()


def with_head_start(paces: tuple[int, int], evenings: int, seed: int) -> tuple[Tally, Tally]:
    """The first player's results in an even round, and in the five after the head start is switched on."""
    even, uneven = [], []
    for evening in range(evenings):
        pair = _SteadyPair((easy, easy), paces, f"{seed} {evening}")
        even.append(pair.play())
        pair.submit(SetHeadStart(on=True))
        uneven += [pair.play() for _ in range(5)]
    return _tally(even), _tally(uneven)


def match(first: Player, second: Player, rounds: int, seed: int) -> Tally:
    """The first player's results. Each deal is played twice, with the seats swapped."""
    winners = []
    for number in range(rounds):
        seat = BOTH[number % 2]
        table = play_round((second, first) if seat else (first, second), f"{seed} {number // 2}")
        winner = table.position.winner
        winners.append(None if winner is None else winner == seat)
    return Tally(winners.count(True), winners.count(False), winners.count(None))


def contest(
    first: Looker | Drummer, second: Looker | Opponent, rounds: int, seed: int, strict: bool
) -> tuple[Tally, int]:
    """A simulated person's results, and the number of rounds in which they were frozen."""
    played = [race(first, second, f"{seed} {number}", strict) for number in range(rounds)]
    return _tally([each.table for each in played]), sum(each.freezes[0] > 0 for each in played)


def at_a_distance(round_trip_ms: int, evened_ms: int, rounds: int, seed: int) -> Tally:
    """The results of a player who is far from the server, against an equal who is beside it. They swap seats."""
    far, near = Looker(900, delay_ms=round_trip_ms // 2), Looker(900, delay_ms=0)
    half = range((rounds + 1) // 2)
    first = _tally([race(far, near, f"{seed} a {number}", False, evened_ms).table for number in half])
    second = _tally([race(near, far, f"{seed} b {number}", False, evened_ms).table for number in half])
    return Tally(first.wins + second.losses, first.losses + second.wins, first.draws + second.draws)


def matched(person: Looker, evenings: int, seed: int) -> Tally:
    """A newcomer's results under Match me, from their sixth round to their fifteenth."""
    tables = []
    for evening in range(evenings):
        estimate = matching.Estimate()
        for number in range(15):
            opponent = Opponent(Level.MEDIUM, estimate.pace_ms)
            table = race(person, opponent, f"{seed} {evening} {number}", strict=False).table
            behind = table.position.cards_left(0) - table.position.cards_left(1)
            estimate = matching.after_round(estimate, estimate.pace_ms, behind)
            if number >= 5:
                tables.append(table)
    return _tally(tables)


def _tally(tables: list[Table]) -> Tally:
    winners = [table.position.winner for table in tables]
    return Tally(winners.count(0), winners.count(1), winners.count(None))
