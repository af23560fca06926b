"""Random orders of leaving, returning, pausing, Ready and faults of the server, on simulated time."""

from itertools import count
from random import Random

import pytest

from games.engine.commands import Join, Leave, Pause, Play, Ready, Tick
from games.engine.lifecycle import apply, next_tick
from games.engine.table import BEFORE_PLAY, Mode, Phase, new_table
from games.engine.terms import between_strangers, in_a_party
from games.engine.view import view
from tests.clients import next_move
from tests.positions import DEALER, OPENING

ALLOWANCE = 30_000
MOST_FAULTS = 3


class Round:
    def __init__(self, terms, seed):
        self.random, self.now, self.faults, self.connections = Random(seed), 1, 0, map(str, count())
        self.dealer = DEALER._replace(countdown_ms=self.random.choice([0, 3000]))
        self.table = new_table(Mode.ONLINE, OPENING, terms=terms)
        self.submit(0, Tick())

    def submit(self, seat, command):
        self.table = apply(self.table, seat, command, self.now, self.dealer)

    def wait(self, ms):
        until = self.now + ms
        while self.table.phase is not Phase.FINISHED and (due := next_tick(self.table)) <= until:
            self.now = max(self.now, due)
            self.submit(0, Tick())
        self.now = until

    def join(self, seat):
        self.submit(seat, Join(next(self.connections), "", seat + 1))

    def misbehave(self, seat):
        connection = self.table.sitters[seat].connection
        choices = [Join(next(self.connections), "", seat + 1)]
        if connection:
            choices += [Leave(connection, why="left"), Pause(), Ready(), Ready()]
        if self.faults < MOST_FAULTS and self.random.random() < 0.15:
            self.faults += 1
            choices = [Tick(up_since=self.now), Leave(connection or "none", lapsed=True)]
        self.submit(seat, self.random.choice(choices))

    def lay_a_card(self):
        seat = self.random.choice([0, 1])
        shown = view(self.table, seat, self.now)
        hands = [{"hand": player.hand} for player in shown.players]
        move = next_move({"phase": "playing", "blocked": False, "round": 1, "centre": shown.centre, "players": hands})
        if move:
            self.submit(seat, Play(1, move["card"], None))

    def pause_length(self):
        return self.random.choice([1, 200, 2900, 12_000, 29_000, self.random.randrange(1, 40_000)])


TERMS = pytest.mark.parametrize("terms", [between_strangers(ALLOWANCE), in_a_party(ALLOWANCE, strict=True)])


@TERMS
@pytest.mark.parametrize("stayer", [0, 1])
def test_whoever_stays_and_answers_within_an_allowance_never_loses_by_a_clock(terms, stayer):
    forfeits = 0
    for seed in range(400):
        round_, answer_at = Round(terms, seed), None
        round_.join(stayer)
        while (table := round_.table).phase is not Phase.FINISHED:
            assert round_.now < 40 * ALLOWANCE, seed
            # The page asks for Ready once the other is Ready, or when it shows that one's own clock runs.
            running = view(table, stayer, round_.now).clocks[stayer] is not None
            asked = table.phase in BEFORE_PLAY and not table.ready(stayer) and (table.ready(1 - stayer) or running)
            answer_at = asked and (answer_at or round_.now + round_.random.choice([1, ALLOWANCE - 1]))
            # In play the one clock is for whoever can move, so little time passes there.
            gap = round_.pause_length() if table.phase in BEFORE_PLAY else round_.random.choice([1, 1600])
            round_.wait(min(gap, answer_at - round_.now) if answer_at else gap)
            if round_.table.phase is Phase.FINISHED:
                break
            if round_.now == answer_at:
                round_.submit(stayer, Ready())
            elif round_.table.phase is Phase.PLAYING and round_.random.random() < 0.5:
                round_.lay_a_card()
            else:
                round_.misbehave(1 - stayer)
        outcome = round_.table.outcome
        assert outcome.winner == stayer or outcome.ended in ("cards", "called_off"), seed
        forfeits += outcome.ended == "forfeit"
    assert forfeits > 40


@TERMS
def test_every_round_ends_whatever_both_do(terms):
    for seed in range(400):
        round_ = Round(terms, seed)
        while round_.table.phase is not Phase.FINISHED:
            assert round_.now < 60 * ALLOWANCE, seed
            round_.misbehave(round_.random.choice([0, 1]))
            round_.wait(round_.pause_length() // round_.random.choice([1, 10]))
