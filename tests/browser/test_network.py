"""The page through a proxy that delays, holds and cuts its connection."""

import re

import pytest
from playwright.sync_api import expect

from tests.clients import Person
from tests.harness.link import PoorLink
from tests.harness.servers import wait_for
from tests.positions import ONE_PILE, OPENING, TWO_SEVENS, play, position

from .screen import HIDE, against_socket

# Notes every animation that the page starts.
SPY = """
window.flights = [];
const animate = Element.prototype.animate;
Element.prototype.animate = function (frames, timing) {
  flights.push({ element: this, properties: Object.keys(frames), ...timing, from: frames.transform[0] });
  return animate.call(this, frames, timing);
};"""


@pytest.fixture
def link(keep, site):
    return keep(PoorLink(site.port))


def test_a_chain_of_five_is_laid_without_waiting_for_any_answer(visit, site, link):
    chain = position(("7H 6C 5D 6H 7S", "KC KD KH KS QD"), "8S 2D")
    screen, other = against_socket(visit, site, chain, at=link)
    link.round_trip = 0.3
    link.hold("down")
    for key, card in zip("asdfg", chain.hands[0], strict=True):
        screen.page.keyboard.press(key)
        assert screen.look()["centre"] == [card, "2D"]
    other.until(centre=["7S", "2D"])
    link.release()
    expect(screen.page.locator("[data-hand=bottom] [data-card]")).to_have_count(5)
    expect(screen.page.locator(".who.bottom small")).to_have_text("slow connection")


def test_a_beaten_move_slides_back_with_those_that_depended_on_it(visit, site, link):
    screen, other = against_socket(visit, site, position(("7H 8C 5C QD QH", "9H 2D 2H TC TD"), "8S AH"), at=link)
    screen.tap("QD")
    expect(screen.status).to_contain_text("That card does not fit.")
    link.hold()
    other.ask(play("9H"))
    other.ask(play("TC"))
    for key in "as":
        screen.page.keyboard.press(key)
    assert screen.look()["centre"] == ["8C", "AH"]
    link.release()
    expect(screen.status).to_have_text("Beaten to it!")
    expect(screen.page.locator("[data-cue=beaten]")).to_have_count(2)
    screen.centre("TC AH")
    assert screen.look()["bottom"] == ["7H", "8C", "5C", "QD", "QH"]


def test_a_tapped_card_moves_across_and_the_opponents_flies_from_their_hand(visit, site, link):
    screen, other = against_socket(visit, site, TWO_SEVENS, at=link, script=SPY)
    link.hold()
    other.ask(play("7C", 0))
    screen.page.evaluate("flights.length = 0")
    screen.tap("7H")
    assert screen.look()["centre"] == ["7H", "6D"]
    link.release()
    screen.centre("7C 7H")
    flights = screen.page.evaluate("flights.map(({ element, ...rest }) => ({ card: element.dataset.card, ...rest }))")
    assert [flight["card"] for flight in flights if flight["card"] in ("7H", "7C")] == ["7H", "7C", "7H"]
    assert all(flight["properties"] == ["transform"] for flight in flights)
    assert all(flight["duration"] <= 120 for flight in flights if flight["card"] in ("7H", "7C"))
    assert re.match(r"translate\(\S+px, -\d{3}", next(flight["from"] for flight in flights if flight["card"] == "7C"))


def test_reduced_motion_means_no_animation(visit, site):
    screen, _ = against_socket(visit, site, OPENING, script=SPY, reduced_motion="reduce")
    screen.tap("7H")
    screen.centre("7H KD")
    assert screen.page.evaluate("flights.length") == 0


def test_the_page_notices_a_dead_link_and_comes_back_when_the_network_does(visit, site, link):
    screen, other = against_socket(visit, site, ONE_PILE, at=link)
    link.hold()
    screen.tap("7H")
    expect(screen.status).to_contain_text("Reconnecting")
    screen.phase("paused")
    link.release()
    expect(screen.status).to_contain_text("you lost the connection")
    other.ask("ready")
    screen.ready().centre(" ".join(other.until(phase="playing")["centre"]))


@pytest.mark.parametrize("event", ["dispatchEvent(new Event('online'))", HIDE % "false"], ids=["online", "visible"])
def test_it_reconnects_at_once_without_waiting_for_a_timer(visit, site, link, event):
    screen = visit(Person(site).open_room(), link).phase("waiting")
    screen.page.evaluate("() => { window.setTimeout = () => 0; }")
    screen.provokes("htmx:(afterRequest|sendError)")  # The news may still be on its way.
    link.cut()
    expect(screen.status).to_contain_text("Reconnecting")
    screen.page.evaluate(event)
    expect(screen.status).to_contain_text("Press Ready")


def test_hiding_the_tab_pauses_and_each_sees_the_others_connection(visit, site):
    screen, other = against_socket(visit, site, OPENING)
    screen.page.evaluate(HIDE % "true")
    assert other.until(phase="paused")["paused_by"] == {"seat": 0, "why": "hidden"}
    expect(screen.page.locator(".who.top")).to_have_attribute("data-presence", "here")
    other.close()
    expect(screen.page.locator(".who.top small")).to_have_text("offline")
    expect(screen.status).to_have_text("Paused: you switched to another tab or app. Your friend has left the table.")


def test_sockets_that_are_blocked_after_a_good_connection_are_named_until_they_are_let_through(visit, site, link):
    screen = visit(Person(site).open_room(), link).phase("waiting")
    link.breaks_at = b"GET /ws/"
    screen.provokes("htmx:(afterRequest|sendError)")  # The news may still be on its way.
    link.cut()
    expect(screen.status).to_contain_text("This network blocks live play")
    expect(screen.link("Play the computer")).to_be_visible()
    link.breaks_at = None
    expect(screen.status).to_contain_text("Press Ready")


def test_while_the_site_is_down_the_page_asks_by_http_and_opens_no_socket(visit, site, link):
    screen = visit(Person(site).open_room(), link, service_workers="block").phase("waiting")
    sockets, failures = [], []
    screen.page.on("websocket", lambda socket: "/ws/r/" in socket.url and sockets.append(socket))
    screen.page.on("requestfailed", lambda request: failures.append(request))
    link.refusing = True
    screen.provokes("htmx:(afterRequest|sendError)")  # The news may still be on its way.
    link.cut()
    wait_for(lambda: screen.status.inner_text() and len(failures) >= 5, "several requests")
    assert (sockets, screen.status.inner_text()) == ([], "No connection. Reconnecting…")
    link.refusing = False
    expect(screen.status).to_contain_text("Press Ready")
    assert len(sockets) == 1
