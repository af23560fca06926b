"""Replays, strangers, the daily deal and seats that move."""

import re
from datetime import datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from games.engine.commands import Level
from games.engine.table import Mode, new_table
from tests.clients import Person, room_at, set_save, sql
from tests.harness.servers import wait_for
from tests.positions import LAST_TWO, play, position

from .screen import DESKTOP, against_socket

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
    screen.page.wait_for_url("**/replay/*/?seat=0")
    screen.page.reload()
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
    screen.centre("5D KD")
    expect(screen.status).to_contain_text("3 of 3: on the left")
    screen.page.wait_for_url(screen.page.get_by_role("textbox", name="Link").input_value())
    screen.link("Your rounds").click()
    screen.page.get_by_role("link", name="Lost").click()
    expect(screen.status).to_contain_text("Move 0 of 3")


@pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)
@pytest.mark.parametrize("leave", ["Stop looking", "One device", "away"])
def test_leaving_the_page_leaves_the_queue(visit, site, leave):
    sql(site, "DELETE FROM games_seeker")
    screen = visit("/stranger/")
    wait_for(lambda: sql(site, "SELECT 1 FROM games_seeker"), "a place in the queue")
    if leave == "away":
        screen.page.goto(site.url + "/rounds/")
    else:
        screen.page.get_by_text(leave, exact=True).click()
    wait_for(lambda: not sql(site, "SELECT 1 FROM games_seeker"), "the place to be given up")


@pytest.mark.parametrize("wins", [True, False])
def test_the_daily_deal_ends_with_a_streak_and_a_result_to_share(visit, site, wins):
    screen = visit(script=SHARE)
    screen.button("Menu").click()
    screen.link("Daily deal").click()
    expect(screen.status).to_contain_text("One try")
    assert screen.cards() == visit("/daily/").phase("waiting").cards()
    day = screen.page.locator(".table").get_attribute("data-socket").split("/")[3]
    start = LAST_TWO if wins else position(("KC KD KH KS 9C", "7H -- -- -- --"), "8S 8D")
    key = next(cookie["value"] for cookie in screen.page.context.cookies() if cookie["name"] == "speed_key")
    set_save(site, key, new_table(Mode.COMPUTER, start, Level.EASY, day))
    screen.page.reload()
    screen.ready().phase("playing").page.keyboard.press("Escape")
    screen.phase("paused").ready().phase("playing")
    for key in "sf" * wins:
        screen.page.keyboard.press(key)
    expect(screen.phase("finished").page.locator(".streak")).to_have_text(re.compile(r"Streak: 1 day\. Next deal in"))
    screen.button("Share my time" if wins else "Share my result").click()
    title, result, streak, race, link = screen.until("window.shared")["text"].splitlines()
    assert re.fullmatch(rf"Speed, daily deal of .* {int(day[8:])}, {day[:4]}", title)
    assert re.fullmatch(rf"I {'won' if wins else 'lost'} in \d+\.\d s, 1 pause", result)
    assert (streak, len(race), link) == ("Streak: 1 day", 10, f"{site.url}/daily/")


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12"])
def test_the_daily_deal_goes_by_the_players_date_and_a_page_offers_the_next_after_midnight(visit, zone):
    screen = visit("/rules/", timezone_id=zone)
    screen.page.clock.install()
    screen.page.goto(screen.page.url.replace("rules", "daily"))
    socket = screen.phase("waiting").page.locator(".table").get_attribute("data-socket")
    assert socket == f"/ws/daily/{datetime.now(ZoneInfo(zone)).date()}/"
    expect(screen.link("Play today’s deal")).to_be_hidden()
    screen.page.clock.set_system_time(datetime.now() + timedelta(days=1))
    screen.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(screen.link("Play today’s deal")).to_be_visible()


def win_quickly(screen):
    screen.ready().phase("playing")
    for key in "sf":
        screen.page.keyboard.press(key)
    return screen.phase("finished")


def test_a_replays_link_is_a_challenge_that_touches_no_save_or_best(visit):
    sender = win_quickly(visit().lay_out(LAST_TWO, Mode.COMPUTER))
    expect(sender.result).to_contain_text("A new best")
    expect(sender.link("See the replay")).to_be_visible()
    screen = visit(sender.link("See the replay").get_attribute("href"), script=SHARE)
    screen.link("Play this deal").click()
    assert screen.phase("waiting").cards()["bottom"] == ["7H", "6C"]
    expect(win_quickly(screen).result).to_contain_text(re.compile("This time: won in .* In the replay: won in"))
    screen.button("Share my time").click()
    assert "/replay/" in screen.until("window.shared")["text"]
    screen.button("Rematch").click()
    assert screen.phase("playing").cards()["bottom"] == ["7H", "6C"]
    for key in "sf":
        screen.page.keyboard.press(key)
    screen.link("Back to the replay").click()
    assert screen.page.locator(".lead").bounding_box()["y"] < 200
    screen.button("Next move").click()
    expect(
        visit(urlsplit(screen.page.locator(".link input").input_value())._replace(scheme="", netloc="").geturl()).status
    ).to_contain_text("Move 1 of")
    screen.link("Play on from here").click()
    assert screen.phase("waiting").cards()["bottom"] == ["6C"]
    assert screen.page.evaluate(
        "Object.keys(localStorage).concat(Object.keys(JSON.parse(localStorage.speed).bests))"
    ) == ["speed"]


@pytest.mark.parametrize(("estimate", "pace"), [(None, "4.50"), ({"pace": 300, "rounds": 50}, "1.80")])
def test_match_me_is_offered_after_two_losses_to_easy_and_sets_a_slower_pace(visit, estimate, pace):
    screen = visit()
    for offered in (0, 1):
        screen.lay_out(position(("KC KD KH KS 9C", "7H -- -- -- --"), "8S 8D"), Mode.COMPUTER).ready().phase("finished")
        expect(screen.button("Try Match me")).to_have_count(offered)
    if estimate:
        change = "(estimate) => localStorage.speed = JSON.stringify({ ...JSON.parse(localStorage.speed), estimate })"
        screen.page.evaluate(change, estimate)
        screen.page.reload()
    screen.button("Try Match me").click()
    expect(screen.phase("playing").page.locator(".who.top small")).to_have_text(f"{pace} s a card")


def test_a_host_who_plays_the_computer_is_told_when_the_friend_comes(visit, site):
    host = visit(size=DESKTOP)
    host.button("Play with a friend").click()
    host.link("Play the computer").wait_for()
    room = host.path
    host.link("Play the computer").click()
    expect(host.page.get_by_role("link", name="has not come yet")).to_have_attribute("href", room)
    Person(site).sit(room)
    host.link("Go to the room").click()
    expect(host.page).to_have_title(re.compile("Your friend is here"))


def test_a_seat_is_continued_on_another_device(visit, site):
    messenger = visit(room_at(site, LAST_TWO)).phase("waiting")
    messenger.button("Menu").click()
    messenger.button("Continue on another device").click()
    expect(messenger.page.get_by_role("dialog").get_by_role("img", name="QR code")).to_be_visible()
    browser = visit(messenger.page.get_by_role("textbox").input_value().removeprefix(site.url))
    browser.button("Move my seat here").click()
    browser.phase("waiting")
    expect(messenger.page.locator(".note-card:visible")).to_contain_text("You moved your seat")
    expect(messenger.button("Play here")).to_be_hidden()
    expect(browser.status).to_contain_text("Waiting for a friend")


def test_the_maker_frees_the_seat_for_a_watcher_and_the_next_is_offered_a_room(visit):
    maker = visit("/r/aaaaaaaaaaaaaaaa/")
    maker.button("Play with a friend").click()
    messenger = visit(maker.phase("waiting").path).phase("waiting")
    browser = visit(maker.path).phase("waiting")
    expect(browser.page.locator(".note-card:visible")).to_contain_text("A seat stays with the browser")
    dealt = messenger.cards()
    messenger.page.goto("about:blank")
    maker.button("Free the seat").click()
    messenger.page.go_back()
    expect(messenger.button("Take the seat")).to_be_visible()
    browser.button("Take the seat").click()
    expect(browser.button("Ready")).to_be_visible()
    assert browser.cards() == dealt
    messenger.button("Open my own room").click()
    expect(messenger.status).to_contain_text("Waiting for a friend")


def test_a_second_device_is_linked_and_then_forgotten_by_itself(visit, site, picture):
    laptop = win_quickly(visit().lay_out(LAST_TWO, Mode.COMPUTER))
    expect(laptop.link("See the replay")).to_be_visible()
    laptop.page.goto(f"{site.url}/rounds/")
    laptop.button("Link another device").click()
    picture(laptop, "link-offer")
    phone = visit(urlsplit(laptop.page.get_by_role("textbox").input_value()).path)
    picture(phone, "link-accept")
    phone.button("Link this device").click()
    expect(phone.page.get_by_text("Fastest win")).to_be_visible()
    phone.page.goto(site.url)
    for name in ("Menu", "Forget this browser", "Yes, forget it"):
        phone.button(name).click()
    with phone.page.expect_navigation():
        phone.button("Only this device").click()
    for screen, count in ((phone, 0), (laptop, 1)):
        screen.page.goto(f"{site.url}/rounds/")
        expect(screen.page.get_by_text("Fastest win")).to_have_count(count)


def test_russian_letters_are_a_preference(visit, picture):
    screen = visit(locale="ru").lay_out(
        position(("JH QS KD AC 5C", "7C 2D 9H TC TD"), "QH KS", reserves=("3C 3D", "4C 4D")), Mode.COMPUTER
    )
    jack = screen.page.locator("#rJ")
    latin = jack.get_attribute("d")
    screen.button("Меню").click()
    screen.page.get_by_label("В, Д, К и Т на картах").click()
    screen.page.reload()
    expect(jack).not_to_have_attribute("d", latin)
    picture(screen.phase("waiting").still(), "russian-letters")
