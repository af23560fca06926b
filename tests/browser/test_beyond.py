"""Replays, strangers, the daily deal and seats that move."""

import re

import pytest
from playwright.sync_api import expect

from tests.clients import Person, sql
from tests.harness.servers import wait_for
from tests.positions import play, position

from .screen import DESKTOP, against_socket, play_out

SHARE = "navigator.share = async (data) => { window.shared = data; }"


@pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)
def test_a_replay_plays_steps_scrubs_and_jumps_to_a_moment(visit, site):
    start = position(("7H 6C 5D 9H --", "TC QD -- -- --"), "8S KD")
    screen, other = against_socket(visit, site, start, size=DESKTOP)
    screen.tap("9H")
    other.until(centre=["9H", "KD"])
    other.ask(play("TC"))
    other.ask(play("QD"))
    screen.link("See the replay").click()
    expect(screen.status).to_contain_text("Move 0 of 3")
    dealt = {"bottom": ["7H", "6C", "5D", "9H"], "top": ["TC", "QD"], "centre": ["8S", "KD"]}
    assert screen.cards() == dealt
    screen.button("Next move").click()
    screen.centre("9H KD")
    screen.button("Previous move").click()
    assert screen.cards() == dealt
    screen.button("Play back").click()
    screen.centre("TC QD")
    screen.page.get_by_role("slider").fill("2")
    screen.centre("TC KD")
    screen.page.get_by_role("button", name="Played 9♥").click()
    expect(screen.page.locator(".marked")).to_have_count(3)
    assert screen.cards() == dealt
    expect(screen.page.get_by_role("textbox", name="Link")).to_have_value(screen.page.url)
    screen.link("Your rounds").click()
    screen.page.get_by_role("link", name="Lost").click()
    expect(screen.status).to_contain_text("Move 0 of 3")


def test_two_strangers_meet_while_one_plays_the_computer(visit, site):
    first = visit()
    first.button("Invite").click()
    first.link("Play a stranger").click()
    expect(first.page.locator(".seeking")).to_be_visible()
    expect(first.ready().phase("playing").page.locator(".who.top strong")).to_have_text("Computer")
    second = visit("/stranger/")
    for screen in (first, second):
        expect(screen.page.locator(".who.top")).to_contain_text(re.compile("Opponent.*online"))
    assert first.path == second.path
    first.ready()
    second.ready().phase("playing")


@pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)
@pytest.mark.parametrize("leave", ["Stop looking", "One device", "away"])
def test_leaving_the_page_leaves_the_queue(visit, site, leave):
    sql(site, "DELETE FROM games_seeker")
    screen = visit("/stranger/")
    wait_for(lambda: sql(site, "SELECT 1 FROM games_seeker WHERE seen_at > since"), "a place in the queue")
    if leave == "away":
        screen.page.goto(site.url + "/rounds/")
    else:
        screen.page.get_by_text(leave, exact=True).click()
    wait_for(lambda: not sql(site, "SELECT 1 FROM games_seeker WHERE seen_at > since"), "the place to be given up")


def test_the_daily_deal_ends_with_a_time_to_share(visit, site):
    screen = visit(script=SHARE)
    screen.button("Menu").click()
    screen.link("Daily deal").click()
    expect(screen.status).to_contain_text("One try")
    assert screen.cards() == visit("/daily/").phase("waiting").cards()
    play_out(screen.ready().phase("playing"))
    screen.button("Share my time").click()
    text = screen.until("window.shared")["text"]
    assert re.fullmatch(rf"Speed, daily deal of [\d-]+: I (won|lost) in \d+\.\d s\. {site.url}/daily/", text)
    screen.link("Vs computer").click()
    screen.phase("waiting")


def test_a_seat_is_continued_on_another_device(visit, site):
    messenger = visit(Person(site).open_room()).phase("waiting")
    messenger.button("Menu").click()
    messenger.button("Continue on another device").click()
    expect(messenger.page.get_by_role("img", name="QR code")).to_be_visible()
    browser = visit(messenger.page.get_by_role("textbox").input_value().removeprefix(site.url))
    browser.button("Move my seat here").click()
    assert browser.phase("waiting").cards() == messenger.cards()
    expect(messenger.status).to_contain_text("on another device")


def test_the_maker_frees_the_seat_for_a_watcher_and_the_next_is_offered_a_room(visit):
    maker = visit("/r/aaaaaaaaaaaaaaaa/")
    maker.button("Play with a friend").click()
    messenger = visit(maker.phase("waiting").path).phase("waiting")
    browser = visit(maker.path).phase("waiting")
    dealt = messenger.cards()
    messenger.page.goto("about:blank")
    maker.button("Free the seat").click()
    browser.button("Take the seat").click()
    expect(browser.button("Ready")).to_be_visible()
    assert browser.cards() == dealt
    messenger.page.goto(maker.page.url)
    messenger.button("Open my own room").click()
    expect(messenger.status).to_contain_text("Waiting for a friend")
