import pytest
from msgspec.structs import replace

from games.engine.arena import Tally, match, play_round
from games.engine.computer import easy, hard, medium
from games.engine.view import PastMove, computer_view
from tests.positions import BLOCKED, playing, position


def sees(hand, centre, **more):
    return computer_view(playing(position(("-- -- -- -- AD", hand), centre, **more)), 1)


def test_no_level_plays_when_nothing_fits():
    assert [player(computer_view(playing(BLOCKED), 1)) for player in (easy, medium, hard)] == [None] * 3


def test_easy_takes_the_first_card_and_medium_one_that_it_can_follow():
    view = sees("9H 7H 6C 2D 2S", "8S QD")
    assert (easy(view), medium(view)) == (("9H", 0), ("7H", 0))


def test_hard_takes_the_long_chain():
    assert hard(sees("9H 7H 6C 5D 4S", "8S KD")) == ("7H", 0)


def test_hard_leaves_the_pile_that_the_cards_already_seen_make_useless():
    hand = "9H 7H 2D 2S 2C"
    assert hard(sees(hand, "8S KD", buried=("TC TD TH TS", ""))) == ("9H", 0)
    assert hard(sees(hand, "8S KD", buried=("6C 6D 6H 6S", ""))) == ("7H", 0)


def test_hard_leaves_a_top_that_the_opponent_has_shown_it_cannot_follow():
    view = sees("9H 7H 2D 2S 2C", "8S KD")
    for blocked_at, choice in ((("9C", "KS"), "9H"), (("7C", "KS"), "7H")):
        assert hard(replace(view, recent=(PastMove("flip", blocked_at),))) == (choice, 0)


def test_the_arena_is_seeded_and_favours_neither_seat():
    assert match(hard, easy, 20, seed=3) == match(hard, easy, 20, seed=3)
    winners = [play_round((easy, easy), str(seed)).position.winner for seed in range(400)]
    assert 160 < winners.count(0) < 240


@pytest.mark.slow
def test_hard_beats_both_other_levels_at_equal_pace():
    assert match(hard, easy, 800, seed=2).interval[0] > 0.52
    assert match(hard, medium, 500, seed=2).interval[0] > 0.5


def test_the_interval_is_wilsons():
    assert [round(end, 3) for end in Tally(56, 44, 0).interval] == [0.462, 0.653]
