"""A replay's page, and its cards played again."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.positions import LAST_TWO, play, position

from .screen import DESKTOP, against_socket, win_quickly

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
    screen.page.get_by_role("button", name="went on the left pile").click()
    expect(screen.page.locator(".marked")).to_have_count(3)
    screen.centre("5D KD")
    expect(screen.status).to_contain_text("3 of 3 goes on the left")
    screen.page.wait_for_url(screen.page.get_by_role("textbox", name="Link").input_value())
    screen.link("Your rounds").click()
    screen.page.get_by_role("link", name="Lost").click()
    expect(screen.status).to_contain_text("Move 0 of 3")


def test_a_replays_cards_are_played_again_and_touch_no_save_or_best(visit):
    sender = win_quickly(visit().lay_out(LAST_TWO, Mode.COMPUTER))
    expect(sender.link("See the replay")).to_be_visible()
    screen = visit(sender.link("See the replay").get_attribute("href"), script=SHARE)
    screen.link("Play this deal").click()
    assert screen.phase("waiting").cards()["bottom"] == ["7H", "6C"]
    expect(win_quickly(screen).result).to_contain_text(
        re.compile("This time you won in .* In the replay these cards won in")
    )
    screen.button("Share my time").click()
    assert "/replay/" in screen.until("window.shared")["text"]
    screen.button("Rematch").click()
    assert screen.phase("playing").cards()["bottom"] == ["7H", "6C"]
    for key in "sf":
        screen.page.keyboard.press(key)
    screen.link("Back to the replay").click()
    assert screen.page.locator(".lead").bounding_box()["y"] < 200
    screen.button("Next move").click()
    shared = urlsplit(screen.page.locator(".link input").input_value())
    expect(visit(f"{shared.path}?{shared.query}").status).to_contain_text("Move 1 of")
    screen.link("Play on from here").click()
    assert screen.phase("waiting").cards()["bottom"] == ["6C"]
    expect(win_quickly(screen).result).to_contain_text(re.compile("This time you won in .* after that moment"))
    screen.button("Share my time").click()
    assert screen.until("window.shared")["text"].endswith("?seat=0&step=1")
    assert screen.page.evaluate(
        "Object.keys(localStorage).concat(Object.keys(JSON.parse(localStorage.speed).bests))"
    ) == ["speed"]
