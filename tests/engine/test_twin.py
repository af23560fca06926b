"""The page's engine agrees with this one on every state, refusal and choice of the computer."""

import subprocess
from collections import Counter
from itertools import accumulate
from pathlib import Path
from random import Random

import msgspec
import pytest

from games.engine import fumbles, matching
from games.engine.cards import PACK, fits, shuffle_with
from games.engine.commands import Join, PlayerCommand, Refusal, Tick, Turn
from games.engine.lifecycle import Dealer, apply, next_turn
from games.engine.numbers import NUMBERS
from games.engine.position import Position, deal
from games.engine.saves import Save, save_of, table_of
from games.engine.table import Mode, Phase, new_table
from games.engine.view import view
from tests.positions import BLOCKED, DRAWN, NO_RESERVES, OPENING, playing

GAMES = 600
LEVELS = ["gentle", "easy", "medium", "hard", "hard", "hard"]


@pytest.fixture(scope="module")
def twin():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", Path(__file__).with_name("twin.js")], **pipes) as node:

        def ask(job, **given):
            node.stdin.write(msgspec.json.encode({"job": job, **given}) + b"\n")
            node.stdin.flush()
            return msgspec.json.decode(node.stdout.readline())

        ask("numbers", given=NUMBERS)
        yield ask


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def seated(mode, position):
    return apply(new_table(Mode(mode), position), 0, Join("page", ""), 0, Dealer(tuple, 0))


def judged(table, command, now, dealer):
    """The next table, and what the page would be told."""
    tick = Tick() if table.phase is Phase.COUNTDOWN else Turn()
    result = apply(
        table, 0, tick if command["type"] == "tick" else msgspec.convert(command, PlayerCommand), now, dealer
    )
    return (table, result.value) if isinstance(result, Refusal) else (result, plain(view(result, 0, now)))


def any_command(random, table, now):
    hands, tops = table.position.hands, table.position.tops
    held = hands[0] + hands[1] if table.mode is Mode.LOCAL else hands[0]
    fitting = [card for card in held if card and any(fits(card, top) for top in tops)]
    if random.random() < 0.12:
        return random.choice(
            [
                {"type": "play", "round": random.choice([0, table.round]), "card": random.choice(PACK), "pile": 1},
                {"type": "flip", "round": table.round, "flips": random.choice([0, table.flips])},
                {"type": "pause", "why": random.choice(["pause", "hidden", "left"])},
                {"type": "ready", "seat": random.choice([0, 1])},
                {"type": "level", "level": random.choice(LEVELS), "pace_ms": random.choice([None, None, 700])},
                {"type": "new_deal", "round": table.round if random.random() < 0.1 else 0},
                {"type": "head_start", "on": random.random() < 0.7},
                {"type": "tick"},
            ]
        )
    if table.phase in (Phase.WAITING, Phase.PAUSED):
        return {"type": "ready"}
    if table.position.blocked and table.phase is Phase.PLAYING:
        return {"type": "flip", "round": table.round, "flips": table.flips}
    if not fitting or table.phase is Phase.COUNTDOWN or (next_turn(table) or now + 1) <= now:
        return {"type": "tick"}
    return {"type": "play", "round": table.round, "card": random.choice(fitting), "pile": random.choice([None, 0, 1])}


@pytest.mark.slow
def test_the_page_follows_games_played_here(twin):
    seen = Counter()
    for seed in range(GAMES):
        random, shuffles = Random(seed), []
        shuffle = shuffle_with(random)
        dealer = Dealer(lambda cards, s=shuffles, f=shuffle: s.append(f(cards)) or s[-1], random.choice([0, 300]))
        start = [DRAWN, NO_RESERVES, BLOCKED][seed] if seed < 3 else deal(shuffle)
        table, now, steps, answers = seated("computer" if seed % 5 else "local", start), 0, [], []
        while table.phase is not Phase.FINISHED:
            command = any_command(random, table, now) if steps else {"type": "level", "level": LEVELS[seed % 6]}
            table, answer = judged(table, command, now, dealer)
            seen["odd refill"] += bool(shuffles) and len(shuffles[0]) % 2
            steps.append({"command": command, "now": now, "shuffled": shuffles.pop() if shuffles else None})
            answers.append(answer)
            seen[answer if isinstance(answer, str) else answer.get("ended")] += 1
            now += random.randrange(700)
        theirs = twin("follow", mode=table.mode, position=start, countdown=dealer.countdown_ms, steps=steps)
        for step, ours, its in zip(steps, answers, theirs["answers"], strict=True):
            assert its == ours, (seed, step)
        assert theirs["save"] == plain(save_of(table))
        reopened = plain(view(table_of(msgspec.convert(theirs["save"], Save), ""), 0, 0))
        assert all(
            theirs["reopened"][key] == reopened[key] for key in ("phase", "centre", "flips", "winner", "time_ms")
        )
    refusals = ("stale", "not_playing", "not_in_hand", "does_not_fit", "not_blocked", "not_allowed")
    assert all(seen[each] for each in ("draw", "odd refill", *refusals)), seen


def test_both_give_the_same_head_start_through_an_evening(twin):
    given = set()
    for seed in range(12):
        random, shuffles = Random(seed), []
        shuffle = shuffle_with(random)
        dealer = Dealer(lambda cards, s=shuffles, f=shuffle: s.append(f(cards)) or s[-1], 0)
        start = deal(shuffle)
        table, steps, answers = seated("local", start), [], []
        while table.round < 8:
            if table.phase in (Phase.WAITING, Phase.FINISHED) and random.random() < 0.4:
                command = {"type": "head_start", "on": random.random() < 0.8}
            elif table.phase is Phase.FINISHED:
                command = {"type": "new_deal", "round": table.round}
            else:
                command = any_command(random, table, 0)
            table, answer = judged(table, command, 0, dealer)
            steps.append({"command": command, "now": 0, "shuffled": shuffles.pop() if shuffles else None})
            answers.append(answer)
            given.add(table.dealt)
        theirs = twin("follow", mode="local", position=start, countdown=0, steps=steps)
        assert theirs["answers"] == answers
        assert theirs["save"] == plain(save_of(table))
        reopened = plain(view(table_of(save_of(table), ""), 0, 0))
        assert [theirs["reopened"].get(key) for key in ("head_start", "dealt")] == [
            reopened.get(key) for key in ("head_start", "dealt")
        ]
    assert {None, (19, 21), (21, 19)} <= given


def test_this_engine_follows_games_played_in_the_page(twin):
    for seed in range(1, 121):
        game = twin("lead", seed=seed, mode="computer" if seed % 5 else "local", level=LEVELS[seed % 6])
        table = seated(game["mode"], msgspec.convert(game["position"], Position))
        for step in game["steps"]:
            dealer = Dealer(lambda _, step=step: tuple(step["shuffled"]), 0)
            table, answer = judged(table, step["command"], step["now"], dealer)
            assert answer == step["answer"], (seed, step)


SAVE = plain(save_of(playing(OPENING, Mode.COMPUTER)))
DAMAGE = [
    {"record": SAVE["record"].replace("7H", "7C")},
    {"record": SAVE["record"] + "\n5 0 QD 0"},
    {"record": SAVE["record"] + "\n5 0 7H 0\n4 0 8D 0"},
    {"record": SAVE["record"] + "\n5 0 flip"},
    {"record": SAVE["record"] + "\n5 2 7H 0"},
    {"record": SAVE["record"][:-9]},
    {"record": None},
    {"level": "constructor"},
    {"clock": "soon"},
    {"format": 2},
    {"head_start": {"seat": 0, "cards": 3}},
    {"earned": {"seat": 0, "cards": 11}},
    {"winners": [2]},
]


@pytest.mark.parametrize("damage", DAMAGE, ids=range(len(DAMAGE)))
def test_both_know_a_damaged_save(twin, damage):
    assert twin("opens", save=SAVE)["phase"] == "paused"
    assert twin("opens", save=SAVE | damage) == "damaged"
    with pytest.raises(ValueError):  # noqa: PT011
        table_of(msgspec.convert(SAVE | damage, Save), "")


def test_both_open_a_save_from_before_the_head_start(twin):
    old = {
        name: value
        for name, value in SAVE.items()
        if name not in ("level_changed", "strict", "head_start", "earned", "winners")
    }
    assert twin("opens", save=old) == twin("opens", save=SAVE)
    assert table_of(msgspec.convert(old, Save), "") == table_of(msgspec.convert(SAVE, Save), "")


def test_the_pages_shuffle_favours_no_order(twin):
    counts = Counter(twin("shuffles", count=24_000))
    # Chi-squared with 23 degrees of freedom passes 90 less than once in a billion.
    assert len(counts) == 24
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 90


def test_both_freeze_a_hand_alike(twin):
    times, ours = list(accumulate(Random(1).choices([100, 1900, 2000, 2001, 3000, 4001], k=300))), fumbles.Fumbles()
    for now, theirs in zip(times, twin("missed", times=times), strict=True):
        ours = fumbles.missed(ours, now)
        assert max(ours.thaws_at, -1) == theirs.get("thawsAt", -1)


def test_both_set_the_same_pace(twin):
    random, ours = Random(1), matching.Estimate()
    for _ in range(300):
        met, behind = random.choice([450, 1500, ours.pace_ms]), random.randint(-15, 15)
        theirs = twin("matched", pace=ours.pace_ms, rounds=ours.rounds, met=met, behind=behind)
        ours = matching.after_round(ours, met, behind)
        assert (theirs["pace"], theirs["rounds"]) == ours
