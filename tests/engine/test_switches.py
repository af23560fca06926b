"""The head start, and what lets a result offer it or strict play."""

import pytest
from msgspec.structs import replace

from games.engine import record
from games.engine.arena import with_head_start
from games.engine.commands import Fumbled, Join, Leave, Mend, NewDeal, Pause, Play, Ready, Refusal, Resign, SetHeadStart
from games.engine.head_start import EVEN, HeadStart, after_round
from games.engine.lifecycle import apply
from games.engine.table import Mode, Phase, new_table
from games.engine.terms import DAILY, PLAIN, between_strangers, in_a_party
from games.engine.view import view
from tests.positions import DEALER, OPENING, playing, position

ON, OFF = (1, SetHeadStart(on=True)), (0, SetHeadStart(on=False))


def after(table, *steps):
    for seat, command in steps:
        table = apply(table, seat, command, 0, DEALER)
    return table


def seen(table):
    return view(table, 0, 0)


def counts(table):
    return table.position.cards_left(0), table.position.cards_left(1)


def dealt_again(table):
    return after(table, (0, NewDeal(table.round)), (1, NewDeal(table.round)))


def won_by_seat_0(table):
    """The loser has five cards left."""
    ending = position(("-- 7H -- -- --", "7C 2D 9H TC TD"), "8S KD")
    loser_deck = ending.decks[1]
    ending = type(ending)(ending.hands, ((), ()), (loser_deck + ending.centre[0], ending.centre[1]), ending.reserves)
    return after(replace(table, position=ending, phase=Phase.PLAYING), (0, Play(table.round, "7H", 0)))


WON = won_by_seat_0(playing(OPENING))


@pytest.mark.parametrize(
    ("before", "loser", "left", "expected"),
    [
        (EVEN, 1, 5, HeadStart(1, 3)),
        (EVEN, 0, 1, HeadStart(0, 1)),
        (HeadStart(1, 3), 1, 4, HeadStart(1, 5)),
        (HeadStart(1, 3), 0, 2, HeadStart(1, 2)),
        (HeadStart(1, 3), 0, 6, EVEN),
        (HeadStart(1, 3), 0, 9, HeadStart(0, 2)),
        (HeadStart(1, 9), 1, 10, HeadStart(1, 10)),
    ],
)
def test_it_moves_by_half_of_the_losers_cards_rounded_up_and_is_at_most_ten(before, loser, left, expected):
    assert after_round(before, loser, left) == expected


def test_it_is_off_at_first_and_every_deal_is_then_even():
    assert seen(WON).head_start is None
    assert counts(dealt_again(WON)) == (20, 20)


def test_it_starts_from_the_last_round_alone():
    assert seen(after(won_by_seat_0(dealt_again(WON)), ON)).head_start == HeadStart(1, 3)


def test_switching_it_on_before_ready_moves_cards_between_the_bottoms_of_the_decks():
    even = after(dealt_again(WON), (0, Ready()))
    uneven = after(even, ON)
    first, second = even.position.decks
    assert uneven.position.decks == (second[:3] + first, second[3:])
    assert (uneven.position.hands, uneven.position.centre) == (even.position.hands, even.position.centre)
    assert (seen(uneven).dealt, seen(uneven).players[0].ready) == ((23, 17), False)
    assert next(record.steps(uneven.record)).position == uneven.position
    assert after(uneven, OFF).position == even.position


def test_a_result_shows_the_next_rounds_head_start():
    ended = won_by_seat_0(dealt_again(after(WON, ON)))
    assert seen(ended).head_start == HeadStart(1, 6)
    assert counts(dealt_again(ended)) == (26, 14)


def test_any_other_ending_leaves_it_as_it_is():
    begun = after(dealt_again(after(WON, ON)), (0, Ready()), (1, Ready()))
    assert seen(after(begun, (1, Resign(2)))).head_start == HeadStart(1, 3)
    assert counts(dealt_again(begun)) == (23, 17)


def test_switching_it_off_forgets_it():
    assert seen(after(WON, ON, OFF, ON)).head_start == EVEN


def test_a_new_person_in_a_seat_forgets_it_and_a_returning_one_does_not():
    left = after(dealt_again(after(WON, ON)), (1, Leave("connection 1")))
    assert counts(after(left, (1, Join("again", "player 1", 2)))) == (23, 17)
    replaced = after(left, (0, Mend((1, 2), (1, 3), PLAIN)))
    assert (counts(replaced), seen(replaced).head_start, seen(replaced).dealt) == ((20, 20), EVEN, None)
    assert seen(after(WON, (0, Mend((1, 2), (3, 2), PLAIN)), ON)).head_start == EVEN


def test_it_cannot_change_once_a_round_is_begun():
    assert after(playing(OPENING), ON) is Refusal.NOT_ALLOWED
    assert after(playing(OPENING), (0, Pause()), ON) is Refusal.NOT_ALLOWED


@pytest.mark.parametrize(
    ("mode", "terms", "allowed"),
    [
        (Mode.LOCAL, PLAIN, True),
        (Mode.COMPUTER, PLAIN, False),
        (Mode.COMPUTER, DAILY, False),
        (Mode.ONLINE, between_strangers(30_000), False),
        (Mode.ONLINE, in_a_party(30_000, strict=False), False),
    ],
)
def test_it_is_only_for_friends_and_one_device(mode, terms, allowed):
    assert (after(new_table(mode, OPENING, terms=terms), ON) is not Refusal.NOT_ALLOWED) == allowed


def test_a_result_says_when_one_player_has_won_twice_in_a_row():
    second = after(dealt_again(WON), (0, Ready()), (1, Ready()))
    assert [seen(each).won_twice for each in (WON, second, won_by_seat_0(second))] == [False, False, True]
    assert not seen(after(second, (0, Resign(2)))).won_twice


def test_both_friends_hear_of_ones_fumbles_until_the_next_deal():
    table = won_by_seat_0(after(playing(OPENING), (1, Fumbled(1))))
    assert [view(table, seat, 0).fumbled for seat in (0, 1)] == [True, True]
    assert not seen(table).strict
    assert not seen(dealt_again(table)).fumbled
    assert after(dealt_again(table), (1, Fumbled(1))) is Refusal.STALE


def test_someone_three_times_slower_wins_a_third_of_the_five_rounds_after_the_switch():
    even, uneven = with_head_start((1800, 600), evenings=100, seed=1)
    assert even.rate < 0.15
    assert uneven.rate >= 1 / 3


def test_equals_stay_even():
    assert 0.44 < with_head_start((600, 600), evenings=60, seed=1)[1].rate < 0.56
