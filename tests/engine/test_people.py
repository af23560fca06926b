"""A few seeded rounds, with room for chance. `speedsite arena --people` has the figures."""

import pytest

from games.engine.arena import contest, matched
from games.engine.commands import Level
from games.engine.fumbles import Fumbles, missed
from games.engine.people import Drummer, Looker
from games.engine.table import Opponent


def test_one_wrong_card_is_free_a_second_freezes_and_one_soon_after_freezes_longer():
    once = missed(Fumbles(), 5000)
    assert once.thaws_at < 5000
    assert missed(once, 7001).thaws_at < 7001
    assert missed(once, 7000).thaws_at == 8000
    assert missed(missed(once, 7000), 10_000).thaws_at == 12_000
    assert missed(missed(once, 7000), 10_001).thaws_at < 10_001


@pytest.mark.parametrize("rival", [Looker(900), Opponent(Level.HARD)], ids=["a looker", "Hard"])
def test_drumming_wins_the_plain_game_and_loses_the_strict_one(rival):
    assert contest(Drummer(12), rival, 40, 1, strict=False)[0].rate > 0.7
    assert contest(Drummer(12), rival, 80, 1, strict=True)[0].rate < 0.3


def test_someone_who_looks_is_seldom_frozen():
    assert contest(Looker(900), Looker(900), 150, 1, strict=True)[1] <= 12


@pytest.mark.parametrize("reaction", [600, 3000])
def test_match_me_finds_a_players_pace(reaction):
    assert 0.38 < matched(Looker(reaction), 12, 1).rate < 0.62
