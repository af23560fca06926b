"""Every screen, in both languages, over a grid of sizes and text sizes: nothing is cut, covered or off the screen."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Person, room_at
from tests.harness.servers import ROOT, Site
from tests.positions import LAST_TWO, OPENING, play, position

from .screen import DESKTOP, PHONE, against_socket

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text()
MISFITS = Path(__file__).with_name("misfits.js").read_text().partition("\n")[2].rstrip(";\n")

# Width, height and text size. 320 by 256 is a desktop at 400% zoom. From 100% up, a table may scroll downwards.
GRID = [(320, 454, 100), (320, 568, 100), (360, 640, 100), (*PHONE, 100), (568, 320, 100), (667, 375, 100)]
GRID += [(768, 1024, 100), (*DESKTOP, 100), (320, 256, 100), (360, 640, 150), (320, 568, 200), (667, 375, 200)]
GRID += [(1280, 720, 200)]
PICTURED = [(*PHONE, 100), (*DESKTOP, 100), (568, 320, 100)]

LOOKS = pytest.mark.parametrize(
    "look",
    [{"color_scheme": "light", "locale": "en"}, {"color_scheme": "dark", "locale": "ru"}],
    ids=["light en", "dark ru"],
)


@pytest.fixture
def check(look):
    faults = []

    def check_(screen, name, must_fit=False):
        """`must_fit` is for a table in play, which must need no scrolling at an ordinary size."""
        page = screen.still().page
        page.evaluate(AXE)
        found = page.evaluate("axe.run()")["violations"]
        faults.extend((name, each["id"], each["nodes"][0]["html"][:100]) for each in found)
        for width, height, text in GRID:
            page.set_viewport_size({"width": width, "height": height})
            fits = must_fit and text == 100 and height >= 320
            faults.extend((name, width, height, text, *each) for each in page.evaluate(MISFITS, [text, fits]))
            if (folder := os.environ.get("SCREENSHOTS")) and (width, height, text) in PICTURED:
                page.screenshot(path=f"{folder}/{look['locale']} {width}x{height} {text} {name}.png")
        page.evaluate(MISFITS, [100, False])
        page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})

    yield check_
    assert not faults, "\n".join(map(str, faults))


@pytest.fixture(scope="module")
def counting():
    with Site(SPEED_COUNTDOWN_MS="60000", SPEED_PATIENCE_MS="600000") as site:
        yield site


@LOOKS
def test_the_tables_before_play(visit, counting, look, check):
    for path in ("/", "/local/", "/daily/", "/stranger/"):
        screen = visit(path, counting, reduced_motion="reduce", **look).phase("waiting")
        check(screen, f"waiting {path.strip('/')}", must_fit=path in ("/", "/local/"))
    visit("/stranger/", counting)
    expect(screen.page.locator("[data-do=seek-again]")).to_be_visible()
    check(screen, "strangers")
    check(visit("/daily/", counting, reduced_motion="reduce", **look).ready().phase("countdown"), "countdown", True)
    check(visit("/#learn", counting, **look).phase("playing"), "lesson")


@LOOKS
def test_one_device_and_the_computer_to_the_end(visit, look, check):
    screen = visit("/local/", **look).lay_out(LAST_TWO).ready().phase("playing")
    check(screen, "one device", must_fit=True)
    screen.page.locator("[data-do=turn]").dispatch_event("click")
    screen.tap_until_laid("7H")
    screen.tap_until_laid("6C")
    check(screen.phase("finished"), "turned")
    screen.page.click("[data-mode-link=computer]")
    screen.lay_out(LAST_TWO, Mode.COMPUTER, pace_ms=4500).ready().phase("playing")
    screen.tap_until_laid("7H")
    screen.tap_until_laid("6C")
    check(screen.phase("finished"), "best")


@LOOKS
def test_a_room_in_every_phase_and_the_pages_after_it(visit, site, look, check):
    screen, other = against_socket(visit, site, position(("7H 6C 5D 9H --", "TC QD -- -- --"), "8S KD"), **look)
    check(screen, "playing", must_fit=True)
    other.ask({"type": "new_deal", "round": 1})
    expect(screen.page.locator(".banner:visible")).to_be_visible()
    check(screen, "asked")
    check(visit(screen.path, **look).phase("playing"), "watching")
    other.ask("keep_deal")
    other.ask({"type": "pause", "why": "hidden"})
    check(screen.phase("paused"), "paused")
    other.ask("ready")
    screen.ready().phase("playing").tap_until_laid("9H")
    for command in (play("TC"), play("QD"), {"type": "new_deal", "round": 1}):
        other.ask(command)
    expect(screen.page.locator(".result [data-do=keep-deal]:visible")).to_be_visible()
    check(screen, "finished")
    replay = other.state["replay"]
    for name, path in {
        **{"replay": replay, "challenge": f"{replay}play/", "rounds": "/rounds/", "rules": "/rules/"},
        **{"no room": "/r/aaaaaaaaaaaaaaaa/", "offline": "/offline/"},
    }.items():
        screen.page.goto(site.url + path)
        if name == "challenge":
            expect(screen.page.locator(".arrival")).to_be_visible()
            check(screen, "a friend is waiting")
            screen.page.click(".arrival [data-closes]")
        check(screen, name)


@LOOKS
def test_the_invitation_and_the_dialogs(visit, site, look, check):
    screen = visit(room_at(site, OPENING), **look).phase("waiting")
    check(screen, "inviting")
    for name, openers in {
        **{"share": ["[data-do=share]"], "ways": [".invite"], "brief rules": ["[data-opens=rules]"]},
        **{"menu": ["[data-opens=menu]"], "forget": ["[data-opens=menu]", "[data-opens=forget]"]},
    }.items():
        for opener in openers:
            screen.page.click(opener)
        expect(screen.page.get_by_role("dialog")).to_be_visible()
        check(screen, name)
        screen.page.keyboard.press("Escape")


@LOOKS
def test_a_party(visit, counting, look, check):
    screen = visit("/", counting, DESKTOP, **look)
    screen.page.click(".beside [data-do=new-party]")
    screen.page.wait_for_url("**/p/*/")
    path = screen.path
    sockets = [Person(counting).come_to(path, name) for name in ("Ш" * 24, "Константин Константинов", "Bo", "李")]
    expect(screen.page.locator(".people li")).to_have_count(4)
    check(screen, "lobby")
    guest = visit(path, counting, **look)
    guest.page.click(".join button")
    expect(screen.page.locator(".people li")).to_have_count(5)
    sockets.append(Person(counting).come_to(path, "Six"))
    screen.page.click("[formaction$='/start/']")
    expect(screen.page.locator(".match.live")).to_have_count(3)
    check(screen, "stage")
    check(guest.phase("waiting"), "match")
    for socket in sockets:
        socket.close()
