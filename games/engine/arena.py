"""The computer's levels against each other at equal pace, and against simulated people, on a simulated clock."""

from math import sqrt
from random import Random
from typing import NamedTuple

from . import matching
from .cards import shuffle_with
from .commands import Command, Flip, Join, Level, Play, Ready
from .computer import Player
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


def play_round(players: tuple[Player, Player], seed: str) -> Table:
    """Both act once a second. At the start and after a flip, each clock restarts at a random offset."""
    cards, clocks = Random(f"cards {seed}"), Random(f"clocks {seed}")
    dealer = Dealer(shuffle_with(cards), countdown_ms=0)
    table, now = new_table(Mode.LOCAL, deal(dealer.shuffle)), 0

    def after(command: Command) -> Table:
        result = apply(table, 0, command, now, dealer)
        if not isinstance(result, Table):
            raise ValueError(f"{command} is refused: {result}")
        return result

    def restarted() -> list[int]:
        return [now + _PACE_MS + offset for offset in clocks.sample(range(_PACE_MS), 2)]

    table = after(Join("arena", ""))
    table = after(Ready())
    due = restarted()
    while table.phase is Phase.PLAYING:
        if table.position.blocked:
            table, due = after(Flip(table.round, table.flips)), restarted()
            continue
        seat: Seat = 0 if due[0] < due[1] else 1
        now = due[seat]
        due[seat] += _PACE_MS
        if choice := players[seat](computer_view(table, seat)):
            table = after(Play(table.round, *choice))
    return table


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
            tables += [table] * (number >= 5)
    return _tally(tables)


def _tally(tables: list[Table]) -> Tally:
    winners = [table.position.winner for table in tables]
    return Tally(winners.count(0), winners.count(1), winners.count(None))
