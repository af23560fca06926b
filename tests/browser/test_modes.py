"""Whole rounds through the page, with a reload in the middle of each."""

import re

import pytest
from playwright.sync_api import expect

from tests.clients import Person, sql
from tests.harness.servers import Site
from tests.positions import OPENING

from .screen import DESKTOP, Screen, against_socket, play_out, play_until

both_browsers = pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)


def reload_in_mid_round(screen, *others):
    deck = screen.page.locator(".who.bottom .deck")
    play_until([screen, *others], lambda: int(deck.inner_text()) <= 13 or screen.look()["phase"] == "finished")
    screen.page.reload()
    for each in (screen, *others):
        each.phase("paused")
    assert int(deck.inner_text()) <= 14
    before = screen.cards()
    screen.page.reload()
    assert screen.phase("paused").cards() == before
    for each in (screen, *others):
        each.ready()
    screen.phase("playing")


@both_browsers
def test_a_round_against_the_computer(visit):
    screen = visit().phase("waiting")
    dealt = screen.cards()
    assert (len(dealt["bottom"]), dealt["top"]) == (5, [])
    screen.button("Hard").click()
    expect(screen.button("Hard")).to_have_attribute("aria-pressed", "true")
    assert screen.cards() == dealt
    reload_in_mid_round(screen.ready().phase("playing"))
    play_out(screen)
    expect(screen.page.locator(".result")).to_contain_text(re.compile(r"win.*The round took \d+\.\d s", re.DOTALL))
    screen.button("New deal").click()
    screen.phase("waiting")


@both_browsers
def test_a_round_on_one_device(visit):
    screen = visit(size=DESKTOP).phase("waiting")
    screen.page.evaluate("window.stayed = true")
    screen.link("One device").click()
    expect(screen.button("Ready")).to_have_count(2)
    assert (screen.path, screen.page.evaluate("window.stayed")) == ("/local/", True)
    screen.page.keyboard.press("Enter")
    reload_in_mid_round(screen.phase("playing"))
    play_out(screen)
    expect(screen.page.locator(".result h2")).to_have_text(re.compile("Player [12] wins"))


@both_browsers
def test_a_round_with_a_friend(visit, site):
    host = visit()
    host.button("Invite").click()
    host.button("Play with a friend").click()
    expect(host.status).to_contain_text("Waiting for a friend")
    host.button("Share invitation").click()
    link = host.page.get_by_role("textbox", name="Link").input_value()
    expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
    host.button("Close").click()
    guest = visit(link.removeprefix(site.url), size=DESKTOP).phase("waiting")
    expect(host.page).to_have_title(re.compile("Your friend is here"))
    host.ready()
    expect(host.status).to_contain_text("Waiting for your opponent to press Ready")
    reload_in_mid_round(guest.ready().phase("playing"), host)
    play_out(host, guest)
    outcomes = {screen.page.locator(".result h2").inner_text() for screen in (host, guest)}
    assert outcomes == {"You win!", "Your opponent wins"}
    host.button("New deal").click()
    guest.button("Agree").click()
    host.phase("waiting")


def test_going_back_returns_to_the_mode_before(visit):
    screen = visit().phase("waiting")
    screen.link("One device").click()
    expect(screen.button("Ready")).to_have_count(2)
    screen.page.go_back()
    expect(screen.button("Easy")).to_have_attribute("aria-pressed", "true")


def test_a_new_deal_in_mid_round_is_asked_about_first(visit):
    screen = visit("/local/").ready().phase("playing")
    before = screen.cards()
    screen.button("New deal").click()
    screen.button("Keep playing").click()
    assert screen.phase("paused").cards() == before
    screen.button("New deal").click()
    screen.page.get_by_role("dialog").get_by_role("button", name="New deal").click()
    assert screen.phase("waiting").cards() != before


def test_a_request_for_a_new_deal_takes_no_focus_and_stops_nothing(visit, site):
    screen, other = against_socket(visit, site, OPENING)
    other.ask({"type": "new_deal", "round": 1})
    expect(screen.page.locator(".banner")).to_contain_text("asks for a new deal")
    expect(screen.page.locator(".table")).to_be_focused()
    screen.page.keyboard.press("a")
    other.until(centre=["7H", "KD"])
    screen.button("Keep this deal").click()
    other.until(lambda state: not state["players"][1]["wants_deal"], round=1)


def test_a_second_tab_takes_over_and_the_first_waits_to_be_asked(visit):
    first = visit("/local/").ready().phase("playing")
    opened = []
    first.page.on("websocket", lambda socket: opened.append(socket))
    second = Screen(first.page.context.new_page())
    second.page.goto(first.page.url)
    expect(first.status).to_contain_text("another tab")
    first.page.evaluate("dispatchEvent(new Event('online'))")
    second.phase("paused").ready().phase("playing")
    expect(second.status).not_to_be_empty()
    assert opened == []
    first.button("Play here").click()
    expect(second.status).to_contain_text("another tab")


def test_the_page_reconnects_by_itself_after_the_server_is_killed(visit, keep):
    site = keep(Site())
    screen = visit("/local/", site).ready().phase("playing")
    before = screen.cards()
    site.kill()
    expect(screen.status).to_contain_text("Reconnecting")
    screen.button("Invite").click()
    expect(screen.page.get_by_role("dialog")).to_contain_text("The site did not answer")
    site.start()
    expect(screen.status).to_contain_text("Paused")
    assert screen.cards() == before


def test_a_browser_that_refuses_cookies_is_told_why_it_cannot_play(visit):
    screen = visit().phase("waiting")
    screen.page.context.clear_cookies()
    screen.page.evaluate("dispatchEvent(new Event('pagehide'))")
    expect(screen.status).to_contain_text("needs cookies")


def test_a_damaged_save_and_a_deleted_room_say_so(visit, site):
    screen = visit(Person(site).open_room()).phase("waiting")
    code = screen.path.split("/")[2]
    sql(site, "UPDATE games_storedtable SET state = '', seq = seq + 1 WHERE code = ?", code)
    expect(screen.status).to_contain_text("damaged")
    screen.button("New deal").click()
    expect(screen.button("Ready")).to_be_visible()
    site.run("shell", "-c", f"Room.objects.filter(code='{code}').delete()")
    expect(screen.status).to_contain_text("has been closed")
    expect(screen.link("Start a new game")).to_be_visible()
