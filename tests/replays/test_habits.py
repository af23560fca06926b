"""Simulated players with one planted habit, or none."""

from random import Random

import pytest

from games.engine.cards import fits, shuffle_with
from games.engine.chains import longest_chain
from games.engine.commands import Flip, Play
from games.engine.lifecycle import Dealer, apply
from games.engine.position import deal
from games.engine.record import steps
from games.engine.table import Phase
from games.replays import coach, habits
from tests.positions import playing

from .test_replays import KEY, ME, kept

PLAYERS, ROUNDS = 30, 20


def aim(table, seat, habit, random, slowness):
    """A play, and how long it takes to find."""
    hand, tops, last = table.position.hands[seat], table.position.tops, table.last
    plays = [(card, pile) for card in hand if card for pile in (0, 1) if fits(card, tops[pile])]
    if not plays:
        return None
    card, pile = random.choice(plays)
    if habit in ("chains", "planner") and random.random() < 0.8:
        card, pile = (min if habit == "chains" else max)(
            plays, key=lambda play: len(longest_chain((c for c in hand if c != play[0]), play[0], tops[1 - play[1]]))
        )
    chained = last.type == "play" and (last.seat, last.pile) == (seat, pile)
    slow = {
        "flip": last.type == "flip",
        "ace": "A" in (card[0], tops[pile][0]),
        "right": pile == 1,
        "hesitation": chained,
    }
    share = slowness if slow.get(habit) else 0.6 if chained else 1
    return 700 * share * random.lognormvariate(0, 0.35), Play(1, card, pile)


def played(habit, random, slowness=1.8):
    """Against an equal with no habit. Each keeps to their aim for as long as it fits."""
    dealer = Dealer(shuffle_with(random), countdown_ms=0)
    table, now, aims = playing(deal(dealer.shuffle)), 0, {}
    while table.phase is Phase.PLAYING:
        for seat in (0, 1):
            if seat not in aims and (found := aim(table, seat, habit if seat == 0 else "", random, slowness)):
                aims[seat] = now + round(found[0]), found[1]
        seat = min(aims, key=lambda each: aims[each][0], default=1)
        now, command = aims.pop(seat, (now + 800, Flip(1, table.flips)))
        table = apply(table, seat, command, now, dealer)
        aims = {seat: each for seat, each in aims.items() if fits(each[1].card, table.position.tops[each[1].pile])}
    return table


def told(tables):
    return habits.costliest([habits.Round("", list(steps(each.record)), 0, coach.NO_DELAYS) for each in tables])


@pytest.mark.parametrize("habit", ["flip", "ace", "right", "hesitation", "chains", "", "planner"])
@pytest.mark.slow
def test_the_planted_habit_is_named_and_no_other(habit):
    found = []
    for player in range(PLAYERS):
        random = Random(f"{habit} {player}")
        found.append((each := told(played(habit, random) for _ in range(ROUNDS))) and each.name)
    if habit in ("", "planner"):
        assert PLAYERS - found.count(None) < PLAYERS / 10, found
    else:
        assert found.count(habit) >= 0.9 * PLAYERS, found


def test_nothing_is_said_of_too_few_rounds_and_improvement_is_seen():
    random = Random(0)
    tables = [played("ace", random, slowness) for slowness in [1.3] * 10 + [3] * 10]
    assert (told(tables[-7:]), told(tables).trend, told(tables[::-1]).trend) == (None, "better", "worse")


def test_your_rounds_names_it_with_a_moment_to_play_again(client, db):
    client.cookies["speed_key"], random = KEY, Random(0)
    for number in range(ROUNDS):
        kept(str(number), played("flip", random), first_player=ME)
    page = client.get("/rounds/")
    assert "You are slow after a flip." in page.text
    assert f"/play/?seat=0&from={page.context['habit'].step}" in page.text
