"""What a state withholds, and what it says of the people in the seats."""

from random import Random

import msgspec
import pytest

from games.engine.cards import shuffle_with
from games.engine.commands import Flip, Join, Leave, Mend, NewDeal, Pause, Play, Ready, Resign, Tick
from games.engine.lifecycle import Dealer, apply
from games.engine.position import Position
from games.engine.table import Mode, new_table
from games.engine.terms import DAILY, PLAIN, between_strangers, in_a_party
from games.engine.view import view
from tests.positions import BLOCKED, OPENING, playing

DEALER = Dealer(shuffle_with(Random(0)), countdown_ms=3000)
JOINS = [(0, Join("a", "first", 1)), (1, Join("b", "second", 2))]
READY = [(0, Ready()), (1, Ready())]
HIDDEN_STARTS = [
    (Mode.ONLINE, between_strangers(30_000)),
    (Mode.ONLINE, in_a_party(30_000, strict=False)),
    (Mode.COMPUTER, DAILY),
]


def after(table, *steps, now=1):
    for seat, command in steps:
        table = apply(table, seat, command, now, DEALER)
    return table


def everything_said(table, steps):
    """Each answer, and each state for both seats and a watcher."""
    said = []
    for seat, command in steps:
        result = after(table, (seat, command))
        if isinstance(result, str):
            said.append(result)
        else:
            table = result
        said += [msgspec.json.encode(view(table, each, 1)) for each in (0, 1, None)]
    return said


@pytest.mark.parametrize(("mode", "terms"), HIDDEN_STARTS)
def test_nothing_that_is_said_before_a_hidden_start_depends_on_the_centre(mode, terms):
    left, right = BLOCKED.reserves
    swapped = (*left[:3], "2C", left[4]), right
    unblocked = Position(BLOCKED.hands, BLOCKED.decks, (("8C",), ("3C",)), swapped)
    probes = [(0, Play(1, "7C", None)), (0, Flip(1, 0))]
    steps = [*JOINS, *probes, *READY, *probes, (0, Pause()), *probes, *READY, (0, Resign(1))]
    first, second = (everything_said(new_table(mode, each, terms=terms), steps) for each in (BLOCKED, unblocked))
    assert first == second
    assert b'"centre":["??","??"]' in first[-1]


@pytest.mark.parametrize(("mode", "terms"), HIDDEN_STARTS)
def test_the_centre_is_sent_from_the_start_on(mode, terms):
    started = after(after(new_table(mode, BLOCKED, terms=terms), *JOINS, *READY), (0, Tick()), now=3001)
    for table in (started, after(started, (0, Pause()), now=3001)):
        assert (view(table, None, 0).centre, view(table, None, 0).blocked) == (("2C", "3C"), True)


def test_a_rematch_between_strangers_is_hidden_again():
    table = new_table(Mode.ONLINE, OPENING, terms=between_strangers(30_000))
    started = after(after(table, *JOINS, *READY), (0, Tick()), now=3001)
    assert view(after(started, (0, NewDeal(1)), (1, NewDeal(1)), now=3002), 0, 0).centre == ("??", "??")


def test_friends_see_the_centre_before_the_start():
    assert view(new_table(Mode.ONLINE, OPENING), 0, 0).centre == ("8S", "KD")


def seats(table):
    return [(player.vacant, player.newcomer) for player in view(table, None, 0).players]


@pytest.mark.parametrize("seat", [0, 1])
def test_either_seat_can_be_vacant_and_whoever_takes_it_after_a_round_is_a_newcomer(seat):
    ended = after(playing(OPENING), (1 - seat, Resign(1)), (seat, Leave(f"connection {seat}")))
    assert seats(ended) == [(False, False)] * 2
    vacated = after(ended, (0, Mend((1, 2), (1, 0) if seat else (0, 2), PLAIN)))
    assert (seats(vacated)[seat], seats(vacated)[1 - seat]) == ((True, False), (False, False))
    taken = after(vacated, (seat, Join("new", "third", 3)))
    assert seats(taken)[seat] == (False, True)
    assert seats(after(taken, (0, NewDeal(1)), (1, NewDeal(1)))) == [(False, False)] * 2


def test_someone_who_takes_over_a_paused_round_is_a_newcomer_until_it_goes_on():
    granted = after(playing(OPENING), (1, Leave("connection 1")), (0, Mend((1, 2), (1, 3), PLAIN)))
    seated = after(granted, (1, Join("new", "third", 3)))
    assert seats(seated)[1] == (False, True)
    assert seats(after(seated, *READY, (0, Resign(1)))) == [(False, False)] * 2
