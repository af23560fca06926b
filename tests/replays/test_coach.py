"""Every sentence of the coach, against an oracle that shares none of its code."""

import re
from itertools import permutations, product
from statistics import median
from types import SimpleNamespace

import pytest

from games.engine import record
from games.engine.commands import Play
from games.engine.lifecycle import apply
from games.engine.people import Looker, race
from games.replays import advice, coach, people
from tests.positions import DEALER, playing, position

ORDER = "KA23456789TJQKA"


def goes_on(card, top):
    return card is not None and (card[0] + top[0] in ORDER or top[0] + card[0] in ORDER)


def open_cards(step, seat):
    return {card for card in step.position.hands[seat] if any(goes_on(card, top) for top in step.position.tops)}


def laid(line, tops):
    tops = list(tops)
    for count, (card, pile) in enumerate(line):
        if not goes_on(card, tops[pile]):
            return count
        tops[pile] = card
    return len(line)


def most_laid(hand, tops):
    cards = [card for card in hand if card]
    lines = (
        list(zip(order, piles, strict=True))
        for order in permutations(cards)
        for piles in product((0, 1), repeat=len(cards))
        if any(goes_on(order[0], top) for top in tops)
    )
    return max((laid(line, tops) for line in lines), default=0) if cards else 0


def oracle(steps, seat):
    plays = [n for n, step in enumerate(steps) if step.seat == seat and step.card]
    reactions = []
    for n in plays:
        since = n - 1
        while since and steps[n].card in open_cards(steps[since - 1], seat):
            since -= 1
        reactions.append(steps[n].at - steps[since].at)
    runs = "".join("x" if n in plays else " " for n in range(len(steps))).split()
    theirs = [n for n, step in enumerate(steps) if step.seat == 1 - seat and step.card]
    covered = sum(bool(open_cards(steps[n - 1], seat) - open_cards(steps[n], seat)) for n in theirs)
    return round(median(reactions)) if reactions else None, max(map(len, runs), default=0), covered


def check_wait(steps, seat, wait):
    end = wait.step
    while end < len(steps) - 1 and wait.card in open_cards(steps[end], seat):
        end += 1
        if steps[end].seat == seat and steps[end].card:
            break
    assert wait.waited_ms == steps[end].at - steps[wait.step].at >= 1000


def check_chain(steps, seat, chain):
    before, after = steps[chain.step], steps[chain.step + 1]
    hand = before.position.hands[seat]
    assert (after.seat, after.card, after.pile) == (seat, chain.card, chain.pile)
    assert (
        len({card for card, _ in chain.line} & set(hand)) == laid(chain.line, before.position.tops) == len(chain.line)
    )
    assert len(chain.line) > chain.instead == 1 + most_laid(set(hand) - {chain.card}, after.position.tops)


def check_lead(steps, seat, text):
    mine, theirs = oracle(steps, seat), oracle(steps, 1 - seat)
    won = steps[-1].position.cards_left(seat) == 0
    margin, *numbers = map(float, re.findall(r"\d+(?:\.\d+)?", text))
    assert (text.startswith("You won"), margin) == (won, steps[-1].position.cards_left(1 - seat if won else seat))
    winner, loser = (mine, theirs) if won else (theirs, mine)
    if "quicker" in text:
        assert numbers == pytest.approx([winner[0] / 1000, loser[0] / 1000], abs=0.0051)
        assert winner[0] < loser[0]
    elif "longest chain" in text:
        assert (numbers, winner[1] > loser[1]) == ([winner[1], loser[1]], True)
    elif "covered" in text:
        assert (numbers, winner[2] < loser[2]) == ([loser[2], winner[2]], True)
    elif "missed" in text:
        assert not won
        assert numbers[0] >= sum(isinstance(each, coach.MissedChain) for each in coach.moments(steps, seat))


@pytest.mark.slow
def test_every_kind_of_sentence_is_true_in_five_hundred_rounds():
    kinds = set()
    for seed in range(500):
        table = race(Looker(500 + seed % 7 * 200), Looker(1000), str(seed), strict=False).table
        steps, seat = list(record.steps(table.record)), seed % 2
        assert coach.figures(steps, seat) == oracle(steps, seat)
        for moment in coach.moments(steps, seat):
            (check_wait if isinstance(moment, coach.Wait) else check_chain)(steps, seat, moment)
            kinds.add(type(moment))
        both = [people.reader() if each == seat else people.friend() for each in (0, 1)]
        replay = SimpleNamespace(ended="cards", winner=table.position.winner, notes=None)
        check_lead(steps, seat, " ".join(advice.why(replay, steps, seat, both)))
        kinds.add(coach.reason(steps, seat))
    assert kinds == {coach.Wait, coach.MissedChain, "speed", "missed", "chains", "covered", "cards"}


def moments(start, *moves):
    table = playing(start)
    for at, seat, card, pile in moves:
        table = apply(table, seat, Play(1, card, pile), at, DEALER)
    return coach.moments(list(record.steps(table.record)), 0)


def test_a_wait_names_the_card_that_fitted_all_the_while():
    start = position(("8S QD JH TC 3C", "6C 2D 2H 2S 9D"), "7H KC", reserves=("3D", "4D"))
    waits = [each for each in moments(start, (1200, 1, "6C", 0), (6300, 0, "QD", 1)) if isinstance(each, coach.Wait)]
    assert [(wait.card, wait.waited_ms) for wait in waits] == [("QD", 6300)]


def test_a_missed_chain_names_each_pile_and_a_short_wait_is_no_fault():
    [missed] = moments(
        position(("8S 6D 5D 4D --", "KC KD KH KS QD"), "7H 9C", reserves=("3D", "JD")), (600, 0, "8S", None)
    )
    assert (missed.card, missed.pile, missed.instead) == ("8S", 0, 1)
    assert missed.line == (("8S", 1), ("6D", 0), ("5D", 0), ("4D", 0))
