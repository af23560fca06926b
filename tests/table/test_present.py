"""In every state, and for everyone who can be looking, the page says what is true and has a way on."""

import pytest
from msgspec.structs import replace

from games.engine import commands as do
from games.engine.lifecycle import next_tick
from games.engine.table import Phase, Table

from .claims import CLAIMS, claim_of, is_true, sentences_in
from .walk import Case, after, every_case, presented

# Controls that lead somewhere else, where there is a game to be had.
WAYS_OUT = {"play-here", "reload", "new-game", "play-computer", "take-seat", "ask-for-seat", "own-room", "to-party"}
MAIN_ACTIONS = {"rematch", "invite-another", "next-stranger", "after-lesson", "result-to-party"}
MAIN_ACTIONS |= {"share-time", "share-result"}


@pytest.fixture(scope="module")
def cases():
    return every_case()


@pytest.fixture(scope="module")
def playable(cases):
    return [case for case in cases if case.connection == "open" and case.seat is not None and not case.table.damaged]


def test_every_sentence_is_true(cases):
    untrue = {
        sentence: str(case) for case in cases for sentence in sentences_in(case.shown) if not is_true(sentence, case)
    }
    assert not untrue, "\n".join(f"{sentence}: {case}" for sentence, case in untrue.items())


def test_the_walk_comes_to_every_sentence(cases):
    said = {claim_of(sentence)[0] for case in cases for sentence in sentences_in(case.shown)}
    assert set(CLAIMS) - said == set()


def test_outside_play_the_page_always_says_something(cases):
    for case in cases:
        assert sentences_in(case.shown) or case.table.phase is Phase.PLAYING, str(case)


def has_a_way_on(case):
    table, parts = case.table, case.parts
    if case.connection != "open":
        return case.connection in ("connecting", "lost", "too_much") or WAYS_OUT & parts.keys()  # Those try again.
    if case.seat is None:
        return (WAYS_OUT | MAIN_ACTIONS) & parts.keys()
    if table.damaged:
        return "deal-afresh" in parts
    if table.phase is Phase.FINISHED:
        return len(MAIN_ACTIONS & parts.keys()) == 1
    if table.phase is Phase.PLAYING:
        return "flip" in parts
    if table.phase is Phase.COUNTDOWN or table.stalled:
        return True
    # Ready is enough only if the other will come, or else a clock will end the wait, or they can be sent for.
    can_end = table.connected(1 - case.seat) or next_tick(table) is not None or "share" in parts
    return "ready" in parts and can_end


def test_there_is_always_a_way_on(cases):
    for case in cases:
        assert has_a_way_on(case), str(case)


def test_the_table_takes_whatever_is_offered(playable):
    for case in playable:
        table = case.table
        commands = {
            "ready": do.Ready(case.seat),
            "ready-top": do.Ready(1),
            "pause": do.Pause(),
            "rematch": do.NewDeal(table.round),
            "new-deal": do.NewDeal(table.round),
            "agree": do.NewDeal(table.round),
            "resign": do.Resign(table.round),
            "free-seat": do.FreeSeat(),
            "head-start": do.SetHeadStart(on=True),
            "level-gentle": do.SetLevel(do.Level.GENTLE),
        }
        if case.kind == "friends":  # Elsewhere the page keeps this switch itself.
            commands["strict"] = do.SetStrict(on=True)
        for name in commands.keys() & case.parts.keys():
            assert isinstance(after(table, case.seat, commands[name]), Table), f"{name}: {case}"


def test_a_watcher_can_have_a_seat_whenever_one_is_to_be_had(cases):
    for case in cases:
        if (case.kind, case.seat, case.connection) == ("friends", None, "open"):
            table = case.table
            free = not all(table.tenancies)
            away = not (table.connected(0) and table.connected(1))
            assert ("take-seat" in case.parts, "ask-for-seat" in case.parts) == (free, away and not free), str(case)


def test_a_match_leads_back_to_its_party_from_everywhere_but_ones_own_race(cases):
    for case in cases:
        racing = case.seat is not None and case.table.phase in (Phase.COUNTDOWN, Phase.PLAYING)
        if case.connection == "gone":  # Its party has gone with it.
            assert WAYS_OUT & case.parts.keys() == {"new-game"}, str(case)
        elif case.kind == "match" and not (racing and case.connection == "open"):
            assert {"to-party", "result-to-party"} & case.parts.keys(), str(case)


def test_with_no_connection_nobody_is_said_to_be_here_or_away(cases):
    for case in cases:
        if case.connection != "open":
            assert not any("presence" in side for side in case.shown["sides"]), str(case)


def test_in_play_there_is_no_level_no_tip_and_no_switch(playable):
    for case in playable:
        if case.table.phase in (Phase.COUNTDOWN, Phase.PLAYING):
            assert not {"level", "tip", "strict", "head-start", "share", "learn"} & case.parts.keys(), str(case)


def test_with_a_head_start_both_see_the_counts_before_ready(playable):
    waiting = [case for case in playable if case.table.phase is Phase.WAITING and "head_start" in case.state]
    assert {(case.kind, case.seat) for case in waiting} == {("friends", 0), ("friends", 1), ("local", 0)}
    for case in waiting:
        assert " cards, " in case.shown["status"], str(case)


def offers(case, **viewer):
    """What its viewer is offered, one after another, if they decline each."""
    declined = []
    while True:
        [shown] = presented([Case(case.table, case.seat, {**case.viewer, **viewer, "declined": declined})])
        if shown.shown["offer"] is None:
            return declined
        declined = [*declined, shown.shown["offer"]["name"]]


def test_offers_come_one_at_a_time_to_both_friends_and_not_again(playable):
    for seat in (0, 1):
        case = next(
            each
            for each in playable
            if (each.kind, each.seat, each.table.terms.strict) == ("friends", seat, False)
            and each.table.won_twice
            and each.table.fumbled
            and "head_start" not in each.state
        )
        assert offers(case, answered=True, nameDue=True) == ["strict", "head_start"]


def test_nothing_is_offered_that_is_on_already_or_cannot_be_switched(playable):
    for case in playable:
        name = (case.shown["offer"] or {}).get("name")
        if name == "strict":
            assert case.kind in ("friends", "local", "computer"), str(case)
            assert not case.table.terms.strict, str(case)
        if name == "head_start":
            assert case.table.won_twice, str(case)
            assert case.parts["head-start"] == {"pressed": False}, str(case)


@pytest.mark.parametrize(
    ("level", "wins", "losses", "suggested"),
    [
        ("gentle", 2, 0, "easy"),
        ("easy", 2, 0, "medium"),
        ("medium", 2, 0, "hard"),
        ("hard", 2, 0, None),
        ("easy", 1, 0, None),
        ("hard", 0, 3, "medium"),
        ("medium", 0, 3, "easy"),
        ("easy", 0, 3, "match"),
        ("gentle", 0, 3, "match"),
        ("hard", 0, 2, None),
    ],
)
def test_a_run_at_one_level_suggests_another(playable, level, wins, losses, suggested):
    over = next(each.table for each in playable if each.kind == "computer" and each.table.phase is Phase.FINISHED)
    viewer = {"kind": "computer", "run": {"level": level, "clearWins": wins, "losses": losses}}
    [case] = presented([Case(replace(over, level=do.Level(level)), 0, viewer)])
    assert (case.shown["offer"] or {}).get("level") == suggested
