import re
from itertools import pairwise
from random import Random

import msgspec
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from games.engine import record, stored
from games.engine.cards import PACK, fits, shuffle_with
from games.engine.commands import Flip, Join, KeepDeal, Leave, NewDeal, Pause, Play, Ready, Refusal
from games.engine.computer import PLAYERS
from games.engine.lifecycle import Dealer, apply
from games.engine.position import Position, deal
from games.engine.table import Mode, Phase
from games.engine.view import PastMove, computer_view, view
from tests.positions import playing

seeds = st.integers(0, 2**32)
modes = st.sampled_from(Mode)


def legal_moves(table):
    position = table.position
    if position.blocked:
        return [(0, Flip(table.round, table.flips))]
    return [
        (seat, Play(table.round, card, pile))
        for seat in (0, 1)
        for card in filter(None, position.hands[seat])
        for pile in (0, 1)
        if fits(card, position.tops[pile])
    ]


def a_round(seed, mode=Mode.ONLINE):
    """Every table of a round of random legal moves."""
    random = Random(seed)
    dealer = Dealer(shuffle_with(random), 0)
    tables = [playing(deal(dealer.shuffle), mode)]
    while tables[-1].phase is Phase.PLAYING and len(tables) < 2000:
        tables.append(apply(tables[-1], *random.choice(legal_moves(tables[-1])), len(tables) * 100, dealer))
    return tables


@given(seeds)
def test_every_round_ends(seed):
    assert a_round(seed)[-1].phase is Phase.FINISHED


@given(seeds, modes)
def test_whatever_is_sent_the_pack_stays_whole_and_only_a_move_or_a_deal_moves_a_card(seed, mode):
    random = Random(seed)
    dealer = Dealer(shuffle_with(random), 0)
    table = playing(deal(dealer.shuffle), mode)
    for now in range(150):
        seat = random.choice(table.owners)
        wild = [
            Play(random.choice([table.round, 0]), random.choice(PACK), random.choice([0, 1, None])),
            Flip(table.round, random.choice([table.flips, 0])),
            Ready(),
            Join("again", "browser"),
            random.choice([Pause(), NewDeal(table.round), KeepDeal(), Leave("again")]),
        ]
        seat, command = random.choice([(seat, each) for each in wild] + legal_moves(table) * 3)
        result = apply(table, seat, command, now, dealer)
        if not isinstance(result, Refusal):
            assert result.position == table.position or isinstance(command, Play | Flip | NewDeal)
            table = result
        position = table.position
        stacks = position.hands + position.decks + position.centre + position.reserves
        assert sorted(card for stack in stacks for card in stack if card) == sorted(PACK)


@given(seeds, modes)
def test_no_view_holds_a_hidden_card(seed, mode):
    for table in a_round(seed, mode):
        for seat in (*table.owners, None) if mode is Mode.ONLINE else (0,):
            hands = table.position.hands
            own = hands[0] + hands[1] if mode is Mode.LOCAL else () if seat is None else hands[seat]
            shown = set(re.findall(r"[A2-9TJQK][CDHS]", msgspec.json.encode(view(table, seat, 0)).decode()))
            assert shown == {*table.position.tops, *own} - {None}


@given(seeds)
def test_the_computer_chooses_the_same_when_hidden_cards_are_rearranged(seed):
    random = Random(seed)
    for table in a_round(seed, Mode.COMPUTER)[:-1:3]:
        position = table.position
        hidden = [position.hands[0], *position.decks, *position.reserves]
        pool = [card for stack in hidden for card in stack if card]
        random.shuffle(pool)
        hand, *rest = (tuple(card and pool.pop() for card in stack) for stack in hidden)
        other = Position((hand, position.hands[1]), tuple(rest[:2]), position.centre, tuple(rest[2:]))
        for player in PLAYERS.values():
            assert player(computer_view(table, 1)) == player(computer_view(replace(table, position=other), 1))


@given(seeds)
def test_the_computer_has_seen_exactly_the_cards_that_lay_face_up(seed):
    seen = set()
    for table in a_round(seed):
        seen.update(table.position.tops)
        assert computer_view(table, 1).seen == seen


@given(seeds)
def test_the_computer_remembers_the_latest_moves_as_they_happened(seed):
    happened = []
    for before, after in pairwise(a_round(seed)):
        kind = "flip" if after.last.type == "flip" else "mine" if after.last.seat == 1 else "theirs"
        refilled = kind == "flip" and not all(before.position.reserves)
        happened = [] if refilled else [*happened, PastMove(kind, before.position.tops)]
        assert list(computer_view(after, 1).recent) == happened[-14:]


@given(seeds)
def test_a_record_replays_the_round_exactly(seed):
    tables = a_round(seed)
    steps = record.steps(tables[-1].record)
    assert [(step.at, step.position) for step in steps] == [(table.clock, table.position) for table in tables]


@given(seeds, modes)
def test_a_stored_table_comes_back_the_same(seed, mode):
    assert all(stored.load(stored.dump(table)) == table for table in a_round(seed, mode)[::7])
