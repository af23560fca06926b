"""Strict play, hidden starts and clocks, as a player meets them."""

import re

import pytest
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Person, room_at
from tests.harness.servers import Site
from tests.positions import ONE_PILE, OPENING, play

from .screen import HIDE, against_socket


def frozen(screen):
    return screen.page.evaluate("[...document.querySelectorAll('[data-frozen]')].map((hand) => hand.dataset.hand)")


@pytest.fixture
def strict(visit):
    """On one device, with the page's time in the test's hands."""
    screen = visit("/local/", script=STILL).lay_out(OPENING)
    screen.button("Strict play").click()
    return screen.ready().phase("playing")


STILL = "window.skipped = 0; performance.now = () => skipped;"


def after(screen, ms, keys):
    screen.page.evaluate(f"skipped += {ms}; dispatchEvent(new Event('pageshow'))")
    for key in keys:
        screen.page.keyboard.press(key)
    return frozen(screen)


def test_a_second_wrong_card_freezes_that_hand_alone_and_the_next_for_longer(strict):
    assert after(strict, 0, "d") == after(strict, 2001, "f") == []
    assert after(strict, 1999, "d") == ["bottom"]
    expect(strict.status).to_contain_text("two wrong cards")
    assert after(strict, 900, "aggw") == ["bottom"]
    assert after(strict, 0, "q") == ["bottom"]
    assert strict.look()["centre"] == ["7C", "KD"]
    assert after(strict, 101, "") == []
    assert after(strict, 1900, "f") == after(strict, 1999, "") == ["bottom"]
    assert after(strict, 2, "") == []


def test_neither_a_pause_nor_a_reload_ends_a_freeze(strict):
    after(strict, 0, "ff")
    strict.page.keyboard.press("Escape")
    after(strict, 5000, "")
    strict.page.reload()
    assert frozen(strict.ready().phase("playing")) == ["bottom"]


def test_a_card_that_was_just_beaten_and_a_drag_let_go_are_no_fumbles(visit, site):
    screen, other = against_socket(visit, site, ONE_PILE, strict=True, script=STILL)
    for _ in range(2):
        screen.drag("QD", (20, 300))
        screen.page.mouse.up()
    other.ask(play("7C"))
    screen.centre("7C 4H")
    assert after(screen, 399, "aaa") == []
    assert after(screen, 2, "aa") == ["bottom"]


def test_against_the_computer_only_the_player_switches_it(visit):
    screen = visit().phase("waiting")
    for on in ("false", "true"):
        for level in ("Gentle", "Easy", "Medium", "Hard", "Match me"):
            screen.in_menu(level)
            expect(screen.button(f"Level: {level}")).to_be_visible()
            assert screen.page.locator("#menu [data-do=strict]").get_attribute("aria-pressed") == on
        screen.in_menu("Strict play")
        screen.page.keyboard.press("Escape")


def test_outside_strict_play_the_page_helps(visit):
    screen = visit().lay_out(ONE_PILE, Mode.COMPUTER, pace_ms=4500).ready().phase("playing")
    screen.tap("QD")
    expect(screen.status).to_have_text("That card does not fit. You need 7, 9, 3, or 5.")
    expect(screen.page.locator(".marked")).to_have_count(1)


def test_strangers_meet_from_a_game_that_is_kept_start_hidden_and_cannot_stall(visit, keep):
    site = keep(Site(SPEED_PATIENCE_MS="6000", SPEED_COUNTDOWN_MS="1500"))
    first = visit("/", site)
    first.button("Menu").click()
    first.link("Play a stranger").click()
    expect(first.page.locator(".seeking")).to_contain_text("Looking")
    first.ready().phase("playing").page.evaluate(HIDE % "true")
    second = visit("/stranger/", site)
    expect(second.page.locator(".seeking")).to_contain_text("Looking")
    assert (first.path, second.path) == ("/stranger/",) * 2
    first.page.evaluate(HIDE % "false")
    expect(first.page.locator(".note-card:visible")).to_contain_text("paused, and kept")
    expect(second.link("Find someone else")).to_be_visible()
    first.ready()
    seen = second.ready().phase("countdown").look()
    assert (len(seen["bottom"]), seen["centre"]) == (5, [])
    assert len(second.phase("playing").look()["centre"]) == 2
    expect(second.page.locator(".who.bottom .clock")).to_have_text(re.compile(r"\d\ss"))
    expect(first.result).to_contain_text(re.compile("ran out"))
    first.link("Vs computer").click()
    expect(first.phase("paused").status).to_contain_text("kept while you met an opponent")


def test_a_search_past_the_limit_says_so(visit, keep):
    site = keep(Site(SPEED_RATE_LIMITS="on"))
    screen = visit("/stranger/", site)
    expect(screen.page.locator(".seeking")).to_contain_text("Looking")
    site.run("shell", "-c", "Quota.objects.update(used=600)")
    screen.page.reload()
    expect(screen.page.locator(".seeking")).to_contain_text("Too many searches")


def test_the_reason_for_a_freeze_stays_while_play_goes_on(strict):
    assert after(strict, 0, "df") == ["bottom"]
    after(strict, 5000, "a")
    strict.centre("7H KD")
    expect(strict.status).to_contain_text("Look, then play")


def test_each_wrong_card_is_said_anew_for_a_screen_reader(visit):
    screen = visit("/local/").lay_out(OPENING).ready().phase("playing")
    screen.status.evaluate("""(line) => {
      window.said = [];
      const note = (changes) => said.push(...changes.flatMap((each) => [...each.addedNodes]).map((n) => n.data));
      new MutationObserver(note).observe(line, { childList: true });
    }""")
    for key in "df":
        screen.page.keyboard.press(key)
    assert sum("does not fit" in each for each in screen.page.evaluate("said")) == 2


def test_a_switch_that_clears_ready_says_so(visit, site):
    path = room_at(site, OPENING)
    screen = visit(path).phase("waiting")
    other = Person(site).sit(path)
    for switch, said in (("strict", "Strict play is on"), ("head_start", "The head start is on")):
        screen.ready()
        other.until(lambda state: state["players"][0]["ready"])
        other.ask({"type": switch, "on": True})
        expect(screen.status).to_contain_text(re.compile(f"{said}.* Press Ready again"))


def test_by_ear_the_ranks_that_are_needed_are_words(visit):
    screen = visit("/local/").lay_out(OPENING)
    screen.page.locator(".ear-offer").press("Enter")
    screen.ready().phase("playing").page.keyboard.press("f")
    expect(screen.status).to_contain_text(re.compile("queen, or ace", re.IGNORECASE))
