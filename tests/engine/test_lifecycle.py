import pytest

from games.engine.commands import (
    Flip,
    FreeSeat,
    Join,
    KeepDeal,
    Leave,
    Level,
    NewDeal,
    Pause,
    Play,
    Ready,
    Refusal,
    Resign,
    SetLevel,
    Tick,
)
from games.engine.lifecycle import apply, deserted, next_tick
from games.engine.table import Mode, Phase, new_table
from games.engine.view import view
from tests.positions import DEALER, LAST_TWO, OPENING, playing

COUNTING = DEALER._replace(countdown_ms=3000)
JOINS = (0, Join("connection 0", "browser 0", 1)), (1, Join("connection 1", "browser 1", 2))


def after(table, *commands, now=0):
    for seat, command in commands:
        table = apply(table, seat, command, now, COUNTING)
    return table


def readiness(table):
    return [table.ready(0), table.ready(1)]


WAITING = after(new_table(Mode.ONLINE, OPENING), *JOINS)
IN_PHASE = {
    Phase.WAITING: WAITING,
    Phase.COUNTDOWN: after(WAITING, (0, Ready()), (1, Ready())),
    Phase.PLAYING: playing(OPENING),
    Phase.PAUSED: after(playing(OPENING), (0, Pause())),
    Phase.FINISHED: after(playing(LAST_TWO), (0, Play(1, "7H", 0)), (0, Play(1, "6C", 0))),
}


def test_play_starts_three_seconds_after_both_are_ready():
    counting = after(after(WAITING, (0, Ready()), now=500), (1, Ready()), now=2000)
    assert (view(counting, 0, now=3000).starts_in_ms, next_tick(counting)) == (2000, 5000)
    assert after(counting, (0, Tick()), now=4999) is counting
    assert after(counting, (0, Tick()), now=5000).phase is Phase.PLAYING


def test_a_player_can_be_ready_before_the_other_arrives():
    table = after(new_table(Mode.ONLINE, OPENING), JOINS[0], (0, Ready()), JOINS[1])
    assert (table.phase, readiness(table)) == (Phase.WAITING, [True, False])


@pytest.mark.parametrize("phase", [Phase.COUNTDOWN, Phase.PLAYING])
@pytest.mark.parametrize("command", [Pause(), Leave("connection 0"), Join("another tab", "browser 0", 1)])
def test_a_pause_a_drop_or_a_second_tab_pauses_and_clears_both(phase, command):
    table = after(IN_PHASE[phase], (0, command))
    assert (table.phase, readiness(table)) == (Phase.PAUSED, [False, False])


@pytest.mark.parametrize(
    ("command", "phases"),
    [
        (Ready(), [Phase.COUNTDOWN, Phase.PLAYING, Phase.FINISHED]),
        (Pause(), [Phase.WAITING, Phase.PAUSED, Phase.FINISHED]),
        (KeepDeal(), list(Phase)),
        (Leave("an old tab"), list(Phase)),
    ],
)
def test_some_commands_do_nothing(command, phases):
    assert all(after(IN_PHASE[phase], (0, command)) is IN_PHASE[phase] for phase in phases)


@pytest.mark.parametrize("phase", [phase for phase in Phase if phase is not Phase.PLAYING])
def test_moves_wait_for_play_and_an_old_round_is_stale_first(phase):
    assert after(IN_PHASE[phase], (0, Play(1, "7H", 0))) is Refusal.NOT_PLAYING
    assert after(IN_PHASE[phase], (0, Flip(1, 0))) is Refusal.NOT_PLAYING
    assert after(IN_PHASE[phase], (0, Play(0, "7H", 0))) is Refusal.STALE


def test_a_drop_before_play_clears_only_that_seat_and_a_finished_round_stays_finished():
    table = after(WAITING, (0, Ready()))
    assert readiness(after(table, (1, Leave("connection 1")))) == [True, False]
    assert readiness(after(table, (0, Leave("connection 0")))) == [False, False]
    assert deserted(IN_PHASE[Phase.FINISHED]).phase is Phase.FINISHED


@pytest.mark.parametrize("phase", Phase)
def test_a_new_deal_needs_both_friends(phase):
    asked = after(IN_PHASE[phase], (0, NewDeal(1)), (0, NewDeal(1)))
    assert (asked.phase, asked.round, asked.sitters[0].wants_deal) == (phase, 1, True)
    dealt = after(asked, (1, NewDeal(1)))
    assert (dealt.phase, dealt.round, dealt.flips, readiness(dealt)) == (Phase.WAITING, 2, 0, [False, False])
    assert dealt.position != asked.position
    assert after(dealt, (0, NewDeal(1))) is Refusal.STALE


@pytest.mark.parametrize("ending", [(0, KeepDeal()), (1, KeepDeal()), (0, Leave("connection 0"))])
def test_a_request_can_be_withdrawn_or_declined_and_lapses_with_its_sender(ending):
    assert after(playing(OPENING), (0, NewDeal(1)), ending, (1, NewDeal(1))).round == 1


@pytest.mark.parametrize("ending", [[(0, Play(1, "7H", 0)), (0, Play(1, "6C", 0))], [(1, Resign(1))]])
def test_a_request_made_in_play_lapses_when_the_round_ends(ending):
    over = after(playing(LAST_TWO), (0, NewDeal(1)), *ending)
    assert (over.phase, over.sitters[0].wants_deal) == (Phase.FINISHED, False)
    assert after(over, (1, NewDeal(1))).round == 1


def test_the_computer_is_always_ready_and_its_level_keeps_the_deal():
    table = after(playing(OPENING, Mode.COMPUTER), (0, SetLevel(Level.HARD)))
    assert (table.position, table.phase) == (OPENING, Phase.PLAYING)
    dealt = after(table, (0, NewDeal(1)))
    assert (dealt.round, dealt.level, readiness(dealt)) == (2, Level.HARD, [False, True])


def test_one_device_readies_each_side_and_plays_both_hands():
    table = after(new_table(Mode.LOCAL, OPENING), JOINS[0], (0, Ready(1)))
    assert (table.phase, readiness(table)) == (Phase.WAITING, [False, True])
    assert after(playing(OPENING, Mode.LOCAL), (0, Play(1, "7C", None))).last.seat == 1


def test_commands_of_another_mode_are_not_allowed():
    assert after(WAITING, (0, SetLevel(Level.HARD))) is Refusal.NOT_ALLOWED
    assert after(WAITING, (0, Ready(1))) is Refusal.NOT_ALLOWED
    assert after(playing(OPENING, Mode.LOCAL), (0, FreeSeat())) is Refusal.NOT_ALLOWED


def test_the_rounds_time_leaves_out_pauses_and_the_time_that_a_server_was_down():
    table = after(playing(LAST_TWO), (0, Play(1, "7H", 0)), now=700)
    table = after(table, (0, Leave("connection 0", lapsed=True)), JOINS[0], (0, Ready()), (1, Ready()), now=90_000)
    table = after(after(table, (0, Tick()), now=93_000), (0, Play(1, "6C", 0)), now=93_500)
    assert view(table, 0, 0).time_ms == 1200


def test_only_the_maker_frees_a_seat_and_only_from_an_absent_guest_who_was_never_ready():
    away = after(WAITING, (1, Leave("connection 1")))
    assert after(WAITING, (0, FreeSeat())) is Refusal.NOT_ALLOWED
    assert after(after(WAITING, (0, Leave("connection 0"))), (1, FreeSeat())) is Refusal.NOT_ALLOWED
    once_ready = after(WAITING, (1, Ready()), (0, NewDeal(1)), (1, NewDeal(1)), (1, Leave("connection 1")))
    assert after(once_ready, (0, FreeSeat())) is Refusal.NOT_ALLOWED
    freed = after(away, (0, FreeSeat()))
    assert (freed.position, view(freed, None, 0).guest) == (OPENING, "free")
    assert after(freed, JOINS[1]) is Refusal.NOT_ALLOWED
