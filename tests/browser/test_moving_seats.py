"""Seats that move, and devices that are linked."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Person, room_at
from tests.positions import LAST_TWO

from .screen import DESKTOP, win_quickly


def test_a_host_who_plays_the_computer_is_told_when_the_friend_comes(visit, site):
    host = visit(size=DESKTOP)
    host.button("Invite").click()
    host.button("Play with a friend").click()
    host.link("Play the computer").wait_for()
    room = host.path
    host.link("Play the computer").click()
    expect(host.page.locator("#way-back")).to_contain_text("has not come yet")
    expect(host.link("Open the room")).to_have_attribute("href", room)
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
