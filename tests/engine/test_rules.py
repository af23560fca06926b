from random import Random

import pytest

from games.engine.cards import PACK, fits, shuffle_with
from games.engine.chains import longest_chain
from games.engine.position import Position, deal
from games.engine.rules import flip, play
from tests.positions import BLOCKED, DEALER, OPENING, STUCK_HANDS, cards, position


def test_a_card_fits_one_rank_either_way_and_the_ace_joins_king_and_two():
    assert {card[0] for card in PACK if fits(card, "7H")} == {"6", "8"}
    assert {card[0] for card in PACK if fits(card, "AS")} == {"K", "2"}
    assert {card[0] for card in PACK if fits(card, "KC")} == {"Q", "A"}


def test_a_deal_gives_each_player_twenty_cards_with_two_piles_and_two_reserves():
    dealt = deal(shuffle_with(Random(1)))
    parts = dealt.hands, dealt.decks, dealt.centre, dealt.reserves
    assert [[len(stack) for stack in pair] for pair in parts] == [[5, 5], [15, 15], [1, 1], [5, 5]]


def test_a_refill_takes_in_what_is_left_of_the_other_reserve_and_leaves_the_tops():
    before = position(STUCK_HANDS, "2C 3C", reserves=("", "8C KD"), buried=("AC AD", "AH"))
    after = flip(before, DEALER.shuffle)
    assert [pile[0] for pile in after.centre] == ["2C", "3C"]
    assert [len(reserve) for reserve in after.reserves] == [2, 1]
    assert {*after.tops, *after.reserves[0], *after.reserves[1]} == set(cards("8C KD AC AD AH"))


def test_a_refill_of_one_card_lays_it_on_the_left():
    after = flip(position(STUCK_HANDS, "2C 3C", reserves=("", ""), buried=("", "8C")), DEALER.shuffle)
    assert after.tops == ("8C", "3C")


def test_a_buried_card_that_would_help_prevents_a_draw():
    assert not position(STUCK_HANDS, "2C 3C", reserves=("AC", "KC"), buried=("8C", "")).over
    assert BLOCKED.blocked
    assert not BLOCKED.over


def test_a_play_can_bring_the_draw():
    before = position(("2D 7D 7H 7S 9C", "9D 9H 9S JC JD"), "AC 3C", draws=("7C", ""), reserves=("4C", "4D"))
    after = play(before, 0, "2D", None)
    assert (before.over, after.over, after.winner) == (False, True, None)


def test_a_win_comes_before_a_draw():
    before = position(("2D -- -- -- --", "9D 9H 9S JC JD"), "AC 3C", reserves=("4C", "4D"))
    assert play(before, 0, "2D", None).winner == 0


def test_a_chain_may_cross_from_pile_to_pile():
    assert sorted(longest_chain(cards("7H 6C QD JD 2S"), "8S", "KD")) == ["6C", "7H", "JD", "QD"]


def test_a_position_without_the_whole_pack_cannot_be_built():
    with pytest.raises(ValueError, match="missing: 3C"):
        Position(OPENING.hands, OPENING.decks, OPENING.centre, (OPENING.reserves[0][1:], OPENING.reserves[1]))
