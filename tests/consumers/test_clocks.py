"""The throttle and the computer's clock, on simulated time."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from games.consumers import computer_clock
from games.consumers.link import Link
from games.consumers.throttle import Throttle
from games.engine.commands import Level
from games.engine.table import Mode, Phase
from tests.positions import BLOCKED, OPENING, playing


def test_a_burst_of_sixty_is_allowed_and_then_thirty_a_second():
    throttle = Throttle(0)
    assert sum(throttle.allows(0) for _ in range(100)) == 60
    assert sum(throttle.allows(1) for _ in range(100)) == 30
    assert not throttle.flooding


def test_only_a_flood_that_goes_on_closes_the_socket():
    steady, flood = Throttle(0), Throttle(0)
    assert all(steady.allows(tick / 29) for tick in range(10_000))
    for tick in range(400):
        flood.allows(tick / 200)
    assert flood.flooding


class Stage:
    """Stands in for the event loop, and notes when the computer plays."""

    def __init__(self, monkeypatch, position, level, round_trip=0.0):
        self.now, self.timer, self.plays = 0.0, None, []
        monkeypatch.setattr(computer_clock, "time", SimpleNamespace(monotonic=lambda: self.now))
        self.table = replace(playing(position, Mode.COMPUTER), level=level)
        self.sockets = [SimpleNamespace(link=Link(round_trip))]
        self.hall = SimpleNamespace(loop=self, spawn=lambda *_: self.plays.append(round(self.now, 3)))
        self.clock = computer_clock.ComputerClock(self)
        self.clock.follow()

    def submit(self, seat, command):
        assert seat == 1

    def call_later(self, wait, act):
        self.timer = (self.now + wait, act)
        return SimpleNamespace(cancel=lambda: setattr(self, "timer", None))

    def run_to(self, end, **change):
        while self.timer and self.timer[0] <= end:
            self.now, act = self.timer
            act()
        self.now, self.table = end, replace(self.table, **change)
        self.clock.follow()
        return self.plays


@pytest.mark.parametrize(("level", "pace"), [(Level.EASY, 1.5), (Level.MEDIUM, 0.85), (Level.HARD, 0.45)])
def test_each_level_acts_at_its_pace(monkeypatch, level, pace):
    assert Stage(monkeypatch, OPENING, level).run_to(pace * 2.5) == [pace, pace * 2]


@pytest.mark.parametrize(("round_trip", "second"), [(0.3, 3.3), (2.0, 3.4)])
def test_after_its_own_play_it_adds_the_round_trip_up_to_400_ms(monkeypatch, round_trip, second):
    assert Stage(monkeypatch, OPENING, Level.EASY, round_trip).run_to(4) == [1.5, second]


def test_its_clock_restarts_after_a_flip(monkeypatch):
    stage = Stage(monkeypatch, BLOCKED, Level.EASY, round_trip=0.3)
    stage.run_to(2.9, position=OPENING, flips=1)
    assert stage.run_to(5) == [4.4]


def test_its_clock_stops_for_a_pause_and_restarts_after_it(monkeypatch):
    stage = Stage(monkeypatch, OPENING, Level.EASY)
    stage.run_to(1.4, phase=Phase.PAUSED)
    stage.run_to(10, phase=Phase.PLAYING)
    assert stage.run_to(12) == [11.5]
