"""Whatever the page offers, in any state, can be seen and pressed."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.clients import Game, Person
from tests.table.claims import sentences_in
from tests.table.walk import every_case

from .screen import DESKTOP

SMALLEST_PHONE = (320, 568)
UNREACHABLE = Path(__file__).with_name("offered.js").read_text()


def with_a_stranger(site):
    searches = [Person(site).connect("/stranger/") for _ in range(2)]
    while (news := searches[0].receive())["type"] != "paired":
        pass
    for search in searches:
        search.close()
    return news["room"]


def in_a_party(site):
    people = [Person(site) for _ in range(4)]
    party = people[0].post("/parties/").headers["Location"]
    sockets = [person.come_to(party, f"Member {number}") for number, person in enumerate(people)]
    people[0].post(f"{party}start/")
    while not (match := sockets[0].receive().get("match")):
        pass
    return match


def on_a_replays_cards(site):
    game = Game((site, site))
    game.sockets[0].ask({"type": "resign", "round": 1})
    return game.sockets[0].until(lambda state: "replay" in state)["replay"] + "play/"


# Each page, and the kinds of table that it serves.
PAGES = {
    "computer local lesson": lambda site: "/",
    "daily": lambda site: "/daily/",
    "challenge": on_a_replays_cards,
    "friends": lambda site: Person(site).open_room(),
    "strangers": with_a_stranger,
    "match": in_a_party,
}


def wordiest_of_each_layout(kinds):
    cases = sorted(
        (case for case in every_case() if case.kind in kinds), key=lambda case: len(str(sentences_in(case.shown)))
    )
    return list({(frozenset(case.parts), str(case.shown["offer"])): case.shown for case in cases}.values())


@pytest.mark.parametrize("kinds", PAGES)
def test_every_offered_control_can_be_seen_and_pressed(visit, site, kinds):
    presentations = wordiest_of_each_layout(kinds.split())
    screen = visit(PAGES[kinds](site), reduced_motion="reduce")
    expect(screen.page.locator(".table")).to_have_attribute("data-phase", re.compile("waiting|paused"))
    for width, height in (SMALLEST_PHONE, DESKTOP):
        screen.page.set_viewport_size({"width": width, "height": height})
        faults = screen.page.evaluate(f"(all) => {{ {UNREACHABLE}; return unreachable(all); }}", presentations)
        assert faults == {}, width
