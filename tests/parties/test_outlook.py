"""Every state of a party, as each person who can be looking at it sees it. No database is needed."""

import re
from datetime import timedelta
from itertools import product

import pytest
from django.utils import timezone

from games.models import Match, Member, Party, Result
from games.models.parties import Claim
from games.parties.board import Board
from games.parties.outlook import Offer, Situation, outlook_of
from games.parties.state import State

NOW = timezone.now()
LONG_AGO = NOW - timedelta(hours=1)
PLAYERS = ["ann", "bo", "cy", "di", "resting"]
OUTSIDERS = ["left", "expelled", "stranger", "asking", "declined", "unanswered"]
VIEWERS = ["host", *PLAYERS, "away", "twin", "late", *OUTSIDERS]
COURSES = ["too few", "lobby", "waiting to start", "playing", "between stages", "ended early", "finished", "full"]


def party_in(course, locked=False, offered_only=False, host="host", host_gone=False):
    """Each member's name is their player's with "Name-" before it."""
    started = course in ("playing", "between stages", "ended early", "finished")
    party = Party(
        host=host,
        join_code="483920",
        stage=int(started),
        finished=course in ("ended early", "finished"),
        waiting=course == "waiting to start",
        locked=locked,
        offered_only=offered_only,
        host_seen_at=LONG_AGO,
    )
    players = ["ann", "away"] if course == "too few" else [*PLAYERS, "away", "twin", "late"]
    players += [f"extra{number}" for number in range(64 - len(players))] if course == "full" else []
    people = {player: Member(player=player, name=f"Name-{player}") for player in [*players, "left", "expelled"]}
    for number, member in enumerate(people.values(), 1):
        member.id, member.late = number, started and member.player == "late"
    people["left"].removed = people["left"].left = people["expelled"].removed = True
    people["expelled"].expelled_at = NOW
    if "twin" in people:
        people["twin"].name = "Name-away 2"
    matches, results = [], {}
    if started:
        pairs = [("ann", "bo", "a" * 16), ("cy", "di", "c" * 16), ("resting", None, None)]
        matches = [
            Match(id=number, stage=1, first=people[first], second=people.get(second), room_id=room)
            for number, (first, second, room) in enumerate(pairs, 1)
        ]
    if course in ("between stages", "finished"):
        results = {1: Result(winner=0, how="cards", replay="r" * 16), 2: Result(winner=0, how="lot", played=False)}
    claims = [
        Claim(id=1, player="asking", member=people["away"], at=NOW),
        Claim(id=2, player="declined", member=people["away"], at=NOW, declined=True),
        Claim(id=3, player="unanswered", at=LONG_AGO),
    ]
    listeners = {*players, host} - {"away", host if host_gone else None}
    members = {member.id: member for member in people.values()}
    return State(party, members, matches, results, claims, listeners, set(), NOW)


def every_party(course):
    for locked, offered_only, host, host_gone in product([False, True], [False, True], ["host", "ann"], [False, True]):
        yield party_in(course, locked, offered_only, host, host_gone)


@pytest.mark.parametrize("course", COURSES)
def test_everyone_is_told_what_is_true_and_offered_a_way_on(course):
    for state in every_party(course):
        board, party = Board(state), state.party
        for viewer in VIEWERS:
            outlook, me = outlook_of(state, viewer), state.member_of(viewer)
            page = "".join(board.page(viewer, "en").values())
            hosts, is_in = viewer == party.host, bool(me and not me.removed)
            where = viewer, vars(party)

            assert outlook.offers, where
            assert set(re.findall(r'data-offer="(\w+)"', page)) == outlook.offers, where
            assert re.search(r'data-situation="\w+">\s*\w', page), where
            assert ("Name-" in page) == (hosts or is_in), where
            assert ("Name-expelled" in page) == (hosts and not party.finished), where
            assert ("Name-" in board.names_at_table(viewer, (1, 2))) == (hosts or is_in), where
            if hosts:
                shown = [each.name for each in state.members.values() if not each.expelled_at]
                assert [name for name in shown if f'aria-label="Remove {name}"' not in page] == [], where
            assert (party.screen_key in page) == hosts, where
            assert ("/r/" in page or "/replay/" in page) <= (hosts or is_in), where

            may_join = not is_in and viewer != "expelled" and course != "full" and (hosts or not party.locked)
            assert (Offer.JOIN in outlook.offers) == may_join, where
            plays_now = course == "playing" and viewer in ("ann", "bo", "cy", "di")
            assert ("data-follow" in page) == plays_now, where
            assert ("data-follow" in board.notice(viewer, "en", "follow")) == plays_now, where
            staying = "".join(board.page(viewer, "en", stay=outlook.room).values()) if plays_now else page
            assert "data-follow" not in staying, where
            assert set(re.findall(r'data-offer="(\w+)"', staying)) == outlook.offers, where
            shut_out = party.locked and not hosts
            assert ("Sharing this device" in page) == (Offer.LEAVE in outlook.offers and not shut_out), where
            assert ("If you leave" in page) == (Offer.LEAVE in outlook.offers and shut_out), where
            can_start = course in ("lobby", "ended early", "finished", "full")
            may_start = hosts or (is_in and state.host_gone)
            assert (Offer.START in outlook.offers) == (can_start and may_start), where
            assert (Offer.END in outlook.offers) == (hosts and not can_start and course != "too few"), where
            assert ("has declined" in page) == (viewer == "declined"), where


def test_the_walk_meets_every_situation_and_every_offer():
    outlooks = [outlook_of(state, viewer) for each in COURSES for state in every_party(each) for viewer in VIEWERS]
    assert {each.situation for each in outlooks} == set(Situation)
    assert {offer for each in outlooks for offer in each.offers} == set(Offer)


@pytest.mark.parametrize(
    ("course", "viewer", "said"),
    [
        ("lobby", "stranger", "Join to play"),
        ("lobby", "left", "You have left"),
        ("lobby", "expelled", "The host has removed you"),
        ("full", "stranger", "This party is full"),
        ("playing", "stranger", "outside the title"),
        ("playing", "resting", "You sit this stage out"),
        ("playing", "away", "You missed the start"),
        ("playing", "late", "You came after the start"),
        ("between stages", "ann", "You won your match"),
        ("between stages", "bo", "You lost your match"),
        ("between stages", "cy", "won it by lot"),
        ("between stages", "di", "lost it by lot"),
        ("finished", "ann", "Your place: 1."),
        ("finished", "late", "You are in the next one"),
    ],
)
def test_each_situation_has_its_own_words(course, viewer, said):
    assert said in Board(party_in(course)).page(viewer, "en")["party-you"]


def test_only_those_who_won_a_match_that_was_played_stand_on_the_podium():
    def podium(course):
        screen = Board(party_in(course)).screen("en")["party-screen"]
        return re.findall(r'class="podium".*?Name-(\w+)', screen, re.DOTALL)

    assert (podium("finished"), podium("ended early")) == (["ann"], [])


@pytest.mark.parametrize(("course", "has_places"), [("finished", True), ("ended early", False)])
def test_a_party_that_ends_before_any_match_is_played_has_no_places(course, has_places):
    board = Board(party_in(course))
    page = board.page("resting", "en")
    assert ("Your place" in page["party-you"]) == has_places
    assert ("<b>1</b>" in page["party-people"]) == has_places
    assert ("<b>1</b>" in board.screen("en")["party-screen"]) == has_places
