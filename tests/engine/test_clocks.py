"""The players' clocks and the computer's, on simulated time."""

import pytest
from msgspec.structs import replace

from games.engine import record
from games.engine.commands import (
    CallOff,
    Flip,
    FreeSeat,
    Join,
    Leave,
    Level,
    NewDeal,
    Pause,
    Play,
    Ready,
    Refusal,
    Resign,
    SetLevel,
    SetStrict,
    Tick,
    Turn,
)
from games.engine.lifecycle import apply, deserted, next_tick, next_turn
from games.engine.table import Mode, PausedBy, Phase, new_table
from games.engine.terms import between_strangers, in_a_party
from games.engine.view import view
from tests.positions import BLOCKED, DEALER, DRAWN, OPENING, playing, position

STRANGERS, PARTY = between_strangers(30_000), in_a_party(30_000, strict=True)
ONLY_FIRST_CAN = position(("7H 6C 5S 5D 5C", "AC 2D 2H TC TD"), "8S 8D", ("KC KD", ""))
CHAIN = position(("KC KD KH KS 9C", "7H 6C 5D 4H 3H"), "8S 8D", reserves=("JC", "JD"))
GO_ON = (0, Ready()), (1, Ready())


def at(now, table, *commands):
    for seat, command in commands:
        table = apply(table, seat, command, now, DEALER)
    return table


def met(start=OPENING, terms=STRANGERS):
    """Both have come, one millisecond in."""
    return at(1, new_table(Mode.ONLINE, start, terms=terms), (0, Tick()), (0, Join("a", "", 1)), (1, Join("b", "", 2)))


def racing(start=OPENING, card="7H"):
    return at(1, met(start), *GO_ON, *([(0, Play(1, card, None))] if card else []))


def ending(table):
    due = next_tick(table)
    assert at(due - 1, table, (0, Tick())) is table
    over = at(due + 5000, table, (0, Tick()))
    assert at(due + 6000, over, (0, Tick())) is over
    shown = view(over, 0, 0)
    return due, shown.ended, shown.winner


def test_before_the_start_a_clock_runs_on_whoever_is_not_ready():
    table = at(5001, met(), (0, Ready()))
    assert view(table, 0, 8001).clocks == (None, 22_000)
    assert ending(table) == (30_001, "called_off", None)


def test_in_a_party_nothing_is_called_off():
    assert ending(at(2, met(terms=PARTY), (0, Ready())))[1:] == ("forfeit", 0)
    assert ending(met(terms=PARTY))[1:] == ("time", None)


def test_ones_own_pauses_add_up_and_the_others_do_not():
    table = at(13_001, at(1001, racing(), (0, Pause())), *GO_ON)
    assert view(at(14_001, table, (0, Pause())), 0, 14_001).clocks == (18_000, None)
    assert view(at(14_001, table, (1, Pause())), 0, 14_001).clocks == (None, 30_000)
    assert ending(at(14_001, table, (0, Leave("a")))) == (32_001, "forfeit", 1)


def test_each_pause_costs_a_tenth_at_least():
    table = racing()
    for _ in range(10):
        table = at(2, table, (0, Pause()), *GO_ON)
    assert ending(at(2, table, (0, Pause()))) == (2, "forfeit", 1)


def test_when_both_stay_away_the_one_with_fewer_cards_wins():
    assert ending(at(2, racing(), (1, Leave("b")), (0, Leave("a"))))[1:] == ("time", 0)


@pytest.mark.parametrize("fault", [Leave("a", lapsed=True), Leave("a", why="restart"), Tick(up_since=90_000)])
def test_after_a_fault_of_the_server_both_have_a_fresh_allowance(fault):
    table = at(90_000, at(2, racing(), (0, Pause())), (0, fault))
    assert (table.phase, view(table, 0, 90_000).clocks) == (Phase.PAUSED, (30_000, None))
    table = at(119_000, table, (0, Join("a", "", 1)), (0, Ready()))
    assert view(table, 0, 119_000).clocks == (None, 30_000)
    assert view(at(119_000, table, (1, Ready()), (0, Pause())), 0, 119_000).clocks == (27_000, None)


def test_a_leader_who_leaves_forfeits_though_the_other_never_pressed_ready():
    assert ending(at(2, racing(), (0, Leave("a")))) == (30_002, "forfeit", 1)


def test_a_return_in_the_last_second_gives_the_one_who_stayed_a_full_allowance():
    table = at(29_002, at(2, racing(), (0, Leave("a"))), (0, Join("c", "", 1)))
    assert view(table, 1, 29_002).clocks == (1000, None)
    assert view(at(29_500, table, (0, Ready())), 1, 29_500).clocks == (None, 30_000)


def test_a_reload_winds_no_clock_back():
    table = at(29_001, at(2, met(terms=PARTY), (0, Ready())), (1, Leave("b")), (1, Join("c", "", 2)))
    assert ending(table) == (30_001, "forfeit", 0)


def test_someone_who_comes_late_to_a_match_must_be_ready_first():
    table = at(1, new_table(Mode.ONLINE, OPENING, terms=PARTY), (0, Tick()), (0, Join("a", "", 1)))
    assert ending(table) == (30_001, "forfeit", 0)
    assert view(at(29_001, table, (1, Join("b", "", 2)), (1, Ready())), 0, 29_001).clocks == (30_000, None)


def test_a_fault_in_play_pauses_and_costs_nobody_anything():
    table = at(90_000, racing(), (0, Tick(up_since=80_000)))
    assert (table.paused_by, table.clock) == (PausedBy(None, "restart"), 0)
    for first, clocks in ((Tick(), (29_000, 29_000)), (Join("c", "", 1), (None, 29_000))):
        assert view(at(99_000, deserted(racing()), (0, first)), 0, 100_000).clocks == clocks


def test_in_play_one_clock_runs_from_the_last_move_and_not_in_a_pause():
    table = at(20_001, at(10_001, racing(ONLY_FIRST_CAN), (1, Pause())), *GO_ON)
    assert view(table, 1, 21_001).clocks == (19_000, 19_000)
    assert ending(table) == (40_001, "forfeit", 1)


def test_when_both_could_have_moved_the_cards_decide():
    assert ending(racing(card="AS"))[1:] == ("time", 0)
    assert ending(racing(BLOCKED, card=""))[1:] == ("time", None)


def test_too_long_a_round_is_lost_by_whoever_held_it_up():
    table = at(290_001, racing(ONLY_FIRST_CAN, card=""), (0, Play(1, "7H", 0)))
    assert ending(table) == (300_001, "time", 1)


def test_a_party_deals_a_draw_again_and_nothing_else():
    drawn = at(1, met(DRAWN, PARTY), *GO_ON)
    assert at(1, drawn, (0, NewDeal(1))) is Refusal.NOT_ALLOWED
    assert at(next_tick(drawn), drawn, (0, Tick())).phase is Phase.WAITING
    assert next_tick(at(1, met(DRAWN), *GO_ON)) is None


def test_resigning_gives_the_round_to_the_other():
    shown = view(at(700, playing(OPENING), (0, Resign(1))), 0, 0)
    assert (shown.phase, shown.ended, shown.winner, shown.time_ms) == (Phase.FINISHED, "resign", 1, 700)
    assert at(1, met(), (0, Resign(1))) is Refusal.NOT_PLAYING
    assert at(1, racing(), (0, Resign(2))) is Refusal.STALE
    assert at(1, playing(OPENING, Mode.COMPUTER), (0, Resign(1))) is Refusal.NOT_ALLOWED


def test_friends_switch_strict_play_between_rounds_and_strangers_cannot():
    table = at(1, new_table(Mode.ONLINE, OPENING), (0, Join("a", "", 1)), (0, Ready()), (1, SetStrict(True)))
    assert (view(table, 0, 0).strict, table.ready(0)) == (True, False)
    for other in (met(), playing(OPENING), new_table(Mode.LOCAL, OPENING)):
        assert at(1, other, (0, SetStrict(False))) is Refusal.NOT_ALLOWED
    assert at(1, met(), (1, Leave("b")), (0, FreeSeat())) is Refusal.NOT_ALLOWED


def test_a_second_tab_keeps_the_time_played_and_an_older_socket_does_not_oust_a_newer():
    table = at(4000, playing(OPENING), (0, Join("new", "", 1, since=3900)))
    assert (table.clock, table.paused_by) == (4000, PausedBy(0, "moved"))
    assert at(4100, table, (0, Join("old", "", 1, since=3800))) is Refusal.STALE


def computer(start=CHAIN, level=Level.EASY):
    return at(0, new_table(Mode.COMPUTER, start, level), (0, Join("a", "")), (0, Ready()))


def turns(table, count, allowance=0):
    for _ in range(count):
        assert at(next_turn(table) - 1, table, (1, Turn())) is table
        table = at(next_turn(table), table, (1, Turn(allowance)))
    return [step.at for step in record.steps(table.record) if step.seat == 1]


@pytest.mark.parametrize(
    ("level", "pace"), [(Level.GENTLE, 3000), (Level.EASY, 1500), (Level.MEDIUM, 850), (Level.HARD, 450)]
)
def test_each_level_acts_at_its_pace(level, pace):
    assert turns(computer(level=level), 2) == [pace, 2 * pace]


def test_after_its_own_play_it_adds_the_persons_round_trip():
    assert turns(computer(), 2, allowance=300) == [1500, 3300]


def test_its_clock_restarts_after_a_flip():
    table = at(2900, computer(BLOCKED), (0, Flip(1, 0)), (0, Flip(1, 1)))
    assert next_turn(table) == 4400


def test_its_turns_pass_while_it_has_no_card():
    table = computer(position(("7H 5S 5D 5C QD", "6C 2D 2H TC TD"), "8S 8D"))
    assert next_turn(table) is None
    assert next_turn(at(3100, table, (0, Play(1, "7H", 0)))) == 4500


@pytest.mark.parametrize("pause", [[Pause()], [Leave("a"), Join("b", "")], [Join("b", "")]])
def test_a_pause_keeps_what_was_left_of_its_wait(pause):
    table = at(10_000, at(1400, computer(), *((0, each) for each in pause)), (0, Ready()))
    assert (next_turn(table), table.pauses) == (10_100, 1)


def test_a_round_counts_for_the_easiest_level_that_was_played():
    table = at(1, computer(), (0, SetLevel(Level.HARD)))
    assert view(replace(table, phase=Phase.FINISHED), 0, 0).easiest == "easy"
    before_play = at(0, new_table(Mode.COMPUTER, CHAIN), (0, Join("a", "")), (0, SetLevel(Level.HARD)), (0, Ready()))
    assert before_play.easiest.name == "hard"


def test_a_match_that_is_called_off_has_no_winner_and_is_not_dealt_again():
    for table in (met(terms=PARTY), at(1, met(terms=PARTY), *GO_ON), at(1, met(DRAWN, PARTY), *GO_ON)):
        over = at(2, table, (0, CallOff()))
        assert (view(over, 0, 2).ended, view(over, 0, 2).winner, next_tick(over)) == ("called_off", None, None)
    resigned = at(1, met(terms=PARTY), *GO_ON, (0, Resign(1)))
    assert at(2, resigned, (0, CallOff())) is resigned


def test_a_round_that_both_have_left_is_lost_by_whoever_left_first():
    table = at(9000, at(2000, racing(), (0, Leave("a"))), (1, Leave("b")))
    assert ending(table) == (32_000, "forfeit", 1)
