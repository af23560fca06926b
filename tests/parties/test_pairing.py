from math import ceil, log2
from random import Random

import pytest

from games.parties.pairing import Standing, champion, final_order, is_over, next_stage, podium, ranked


def can_avoid_repeats(people):
    first, *others = people or [None]
    return not people or any(
        second.member not in first.met and can_avoid_repeats([each for each in others if each is not second])
        for second in others
    )


def play_stage(people, random):
    pairs, resting = next_stage(people)
    playing = [each for pair in pairs for each in pair]
    assert sorted(each.member for each in [*playing, *filter(None, [resting])]) == [
        p.member for p in people if not p.removed
    ]
    mixed = [pair for pair in pairs if pair[0].unbeaten != pair[1].unbeaten]
    assert len(mixed) == sum(each.unbeaten for each in playing) % 2
    rest = [pair for pair in pairs if not (pair[0].unbeaten or pair[1].unbeaten)]
    if mixed:
        assert mixed[0][1] is next(each for each in ranked(people) if not each.unbeaten and each in playing)
    if any(first.member in second.met for first, second in rest):
        assert not can_avoid_repeats([each for pair in rest for each in pair])
    for pair in pairs:
        winner, loser = sorted(random.sample(pair, 2), key=lambda each: each.removed)
        winner.wins, winner.lasted, loser.losses = winner.wins + 1, winner.lasted + winner.unbeaten, loser.losses + 1
        winner.met.add(loser.member)
        loser.met.add(winner.member)
        winner.played_wins += 1
    return resting


@pytest.mark.parametrize("size", range(3, 65))
def test_a_party_of_any_size_ends_soon_with_one_champion_and_nobody_rests_twice(size):
    for seed in range(12):
        random, people, stages = Random(f"{size} {seed}"), [Standing(number) for number in range(size)], 0
        while not is_over(people, stages):
            stages += 1
            if resting := play_stage(people, random):
                assert not resting.sat_out
                resting.sat_out += 1
        assert stages <= ceil(log2(size))
        assert [each for each in people if not each.losses] == ranked(people)[:1]


@pytest.mark.parametrize("size", [3, 4, 5, 8, 13, 33, 60])
def test_it_ends_whoever_comes_late_or_is_removed(size):
    for seed in range(40):
        random, people = Random(f"{size} {seed}"), [Standing(number) for number in range(size)]
        stages = 0
        while not is_over(people, stages):
            stages += 1
            assert stages < 10
            if resting := play_stage(people, random):
                assert resting.sat_out == min(each.sat_out for each in people if not each.removed)
                resting.sat_out += 1
            random.choice(people[1:]).removed |= random.random() < 0.5
            people += [Standing(len(people), late=True)] * (random.random() < 0.5)
        assert not (best := champion(people)) or (best.played_wins and not best.late and not best.removed)


def test_nobody_who_was_absent_is_placed_above_the_beaten_finalist():
    winner = Standing(1, wins=2, played_wins=2, lasted=2)
    finalist = Standing(2, sat_out=1, losses=1, lasted=1, margin=-9)
    went_home = Standing(3, wins=1, played_wins=1, lasted=1, missed=1)
    never_came = Standing(4, wins=1, losses=1, lasted=1, unplayed=2)
    order = final_order([never_came, went_home, finalist, winner])
    assert order[:2] == [winner, finalist]
    assert podium(order) == [winner]
