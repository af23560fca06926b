"""Every screen, in every language, over a grid of sizes and text sizes: nothing is cut, covered or off the screen."""

import os
from itertools import count
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Person, room_at
from tests.harness.servers import ROOT, Site
from tests.positions import LAST_TWO, OPENING, play, position

from .screen import DESKTOP, PHONE, against_socket

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text()
MISFITS = Path(__file__).with_name("misfits.js").read_text().partition("\n")[2].rstrip(";\n")
LANGUAGES = [code for code, _ in settings.LANGUAGES]

# Width, height and text size. Every language is tried on the narrowest phone, and they share out the other sizes,
# differently for each screen. 320 by 256 is a desktop at 400% zoom.
NARROW = (320, 568, 100)
SHARED = [(320, 454, 100), (360, 640, 100), (*PHONE, 100), (568, 320, 100), (667, 375, 100), (820, 1180, 100)]
SHARED += [(*DESKTOP, 100), (320, 256, 100), (360, 640, 150), (320, 568, 200), (667, 375, 200), (1280, 720, 200)]


@pytest.fixture(params=LANGUAGES)
def look(request):
    """The last language is seen in the dark."""
    scheme = "dark" if request.param == LANGUAGES[-1] else "light"
    return {"locale": request.param, "color_scheme": scheme, "reduced_motion": "reduce", "service_workers": "block"}


def violations(page, look):
    """The markup is the same in every language, and only the colours differ in the dark."""
    if look["color_scheme"] == "dark":
        options = {"runOnly": ["color-contrast", "link-in-text-block"]}
    elif look["locale"] == LANGUAGES[0]:
        options = {}
    else:
        return []
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE)
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [(each["id"], each["nodes"][0]["html"][:100]) for each in found]


@pytest.fixture
def check(look):
    faults = []
    turns = count(LANGUAGES.index(look["locale"]))

    def check_(screen, name, fits_from=None):
        """`fits_from` is the height from which an upright screen, with ordinary text, must need no scrolling."""
        page = screen.still().page
        faults.extend((name, *each) for each in violations(page, look))
        share = SHARED if os.environ.get("EVERY_SIZE") else SHARED[next(turns) % len(LANGUAGES) :: len(LANGUAGES)]
        for width, height, text in [NARROW, *share]:
            page.set_viewport_size({"width": width, "height": height})
            fits = bool(fits_from) and text == 100 and (height >= fits_from or width >= 568)
            faults.extend((name, width, height, text, *each) for each in page.evaluate(MISFITS, [text, fits]))
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{look['locale']} {width}x{height} {text} {name}.png")
        page.evaluate("document.documentElement.style.fontSize = ''")
        page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})

    yield check_
    assert not faults, "\n".join(map(str, faults))


@pytest.fixture(scope="module")
def counting():
    with Site(SPEED_COUNTDOWN_MS="60000", SPEED_PATIENCE_MS="600000") as site:
        yield site


def test_the_tables_before_play(visit, counting, look, check):
    screen = visit("/", counting, **look)
    check(screen.phase("waiting"), "first page", fits_from=568)
    screen.page.click("[data-mode-link=local]")
    check(screen.phase("waiting"), "one device waiting", fits_from=640)
    screen.page.click("[data-do=learn]")
    check(screen.phase("playing"), "lesson")
    screen.page.goto(f"{counting.url}/stranger/")
    check(screen.phase("waiting"), "searching")
    other = visit("/stranger/", counting, **look)
    expect(screen.page.locator("[data-part=seek-again]")).to_be_visible()
    check(screen, "strangers")
    other.page.goto(f"{counting.url}/daily/")
    check(other.phase("waiting"), "daily deal")
    check(other.ready().phase("countdown"), "countdown", fits_from=454)


def test_one_device_and_the_computer_to_the_end(visit, look, check):
    screen = visit("/local/", **look).lay_out(LAST_TWO).ready().phase("playing")
    check(screen, "one device", fits_from=454)
    screen.page.locator("[data-do=turn]").dispatch_event("click")
    screen.tap_until_laid("7H")
    screen.tap_until_laid("6C")
    check(screen.settled(), "turned")
    screen.page.click("[data-mode-link=computer]")
    screen.lay_out(LAST_TWO, Mode.COMPUTER, pace_ms=4500).ready().phase("playing")
    screen.tap_until_laid("7H")
    screen.tap_until_laid("6C")
    check(screen.settled(), "won")


def test_a_room_in_every_phase_and_the_pages_after_it(visit, site, look, check):
    screen, other = against_socket(visit, site, position(("7H 6C 5D 9H --", "TC QD -- -- --"), "8S KD"), **look)
    check(screen, "playing", fits_from=454)
    other.ask({"type": "new_deal", "round": 1})
    expect(screen.page.locator(".banner:visible")).to_be_visible()
    screen.page.click("[data-do=tray]")
    check(screen, "asked")
    screen.page.click("[data-do=tray]")
    check(visit(screen.path, **look).phase("playing"), "watching")
    other.ask("keep_deal")
    other.ask({"type": "pause", "why": "hidden"})
    check(screen.phase("paused"), "paused")
    other.ask("ready")
    screen.ready().phase("playing").tap_until_laid("9H")
    for command in (play("TC"), play("QD"), {"type": "new_deal", "round": 1}):
        other.ask(command)
    expect(screen.page.locator(".result [data-do=keep-deal]:visible")).to_be_visible()
    check(screen.settled(), "finished")
    replay = other.state["replay"]
    pages = {
        "replay": replay,
        "challenge": f"{replay}play/",
        "rounds": "/rounds/",
        "devices": "/devices/",
        "rules": "/rules/" if look["locale"] == LANGUAGES[0] else f"/{look['locale']}/rules/",
        "privacy": "/privacy/" if look["locale"] == LANGUAGES[0] else f"/{look['locale']}/privacy/",
        "no room": "/r/aaaaaaaaaaaaaaaa/",
        "offline": "/offline/",
    }
    for name, path in pages.items():
        screen.page.goto(site.url + path)
        if name == "challenge":
            expect(screen.page.locator(".arrival")).to_be_visible()
            check(screen, "a friend is waiting")
            screen.page.click(".arrival [data-closes]")
        check(screen, name)


def test_the_invitation_and_the_dialogs(visit, site, look, check):
    screen = visit(room_at(site, OPENING), **look).phase("waiting")
    check(screen, "inviting")
    dialogs = {
        "ways": [".invite"],
        "share": [".invite", "#ways [data-opens=share]"],
        "menu": [".menu-button"],
        "brief rules": [".menu-button", "[data-opens=rules]"],
        "forget": [".menu-button", "[data-opens=forget]"],
    }
    for name, openers in dialogs.items():
        for opener in openers:
            screen.page.click(opener)
        expect(screen.page.get_by_role("dialog")).to_be_visible()
        check(screen, name)
        screen.page.keyboard.press("Escape")


def test_a_party(visit, counting, look, check):
    screen = visit("/", counting, DESKTOP, **look).phase("waiting")
    screen.page.click(".invite")
    screen.page.click("[data-do=new-party]")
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
