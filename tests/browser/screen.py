"""A page, used as a player would use it."""

import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from games.engine.cards import fits
from games.engine.table import Mode, new_table
from tests.clients import Person, room_at, set_save
from tests.harness.servers import wait_for

PHONE, DESKTOP = (390, 844), (1440, 900)
SIZES = [(320, 568), (360, 640), PHONE, (844, 390), (768, 1024), DESKTOP]

_LOOK = """() => {
  const cards = (selector) => [...document.querySelectorAll(`${selector} [data-card]`)].map((c) => c.dataset.card);
  const table = document.querySelector("[data-phase]");
  return { phase: table.dataset.phase, blocked: table.classList.contains("blocked"),
           top: cards("[data-hand=top]"), bottom: cards("[data-hand=bottom]"), centre: cards("[data-pile]") };
}"""


class Screen:
    def __init__(self, page):
        self.page, self.errors = page, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.errors.append(line.text))
        self.status = page.locator(".table .status")

    @property
    def path(self):
        return urlsplit(self.page.url).path

    def look(self):
        return self.page.evaluate(_LOOK)

    def cards(self):
        return {part: cards for part, cards in self.look().items() if part in ("top", "bottom", "centre")}

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def card(self, card):
        return self.page.locator(f'[data-card="{card}"]')

    def pile(self, pile):
        return self.page.locator(f'[data-pile="{pile}"]')

    def phase(self, phase):
        expect(self.page.locator("[data-phase]")).to_have_attribute("data-phase", phase)
        return self

    def centre(self, text):
        wait_for(lambda: self.look()["centre"] == text.split(), f"{text} in the centre")

    def until(self, expression):
        return wait_for(lambda: self.page.evaluate(expression), expression)

    def still(self):
        self.until("document.getAnimations().length === 0")
        return self

    def ready(self):
        expect(self.page.locator("[data-do=ready]")).to_be_visible()
        for button in self.page.locator("[data-do^=ready]").all():
            button.click()
        return self

    def tap(self, card):
        self.page.mouse.click(*middle(self.card(card).locator("..")))

    def drag(self, card, to):
        self.page.mouse.move(*middle(self.card(card).locator("..")))
        self.page.mouse.down()
        self.page.mouse.move(*to, steps=3)

    def move(self):
        """Make one move if there is one. Says whether it tried."""
        seen = self.look()
        if seen["phase"] != "playing":
            return False
        if seen["blocked"]:
            self.page.keyboard.press("Space")
            return True
        for card in seen["bottom"] + seen["top"]:
            if any(fits(card, top) for top in seen["centre"]):
                box = self.page.evaluate(_SLOT_OF, card)
                self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
                return True
        return False

    def lay_out(self, site, position, mode=Mode.LOCAL):
        """Put a position into this browser's save, and open it."""
        self.phase("waiting")
        key = next(cookie["value"] for cookie in self.page.context.cookies() if cookie["name"] == "speed_key")
        set_save(site, key, new_table(mode, position))
        self.page.reload()
        return self.phase("waiting")


_SLOT_OF = """(card) => (document.querySelector(`.slot:has([data-card="${card}"])`)
  ?? document.querySelector(".status")).getBoundingClientRect().toJSON()"""


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def play_until(screens, done):
    deadline = time.monotonic() + 120
    while not done():
        assert time.monotonic() < deadline, [screen.look() for screen in screens]
        for screen in screens:
            screen.move()


def play_out(*screens):
    play_until(screens, lambda: all(screen.look()["phase"] == "finished" for screen in screens))


def against_socket(visit, site, position, **options):
    """A page in seat 0 and a program in seat 1, with the round started."""
    path = room_at(site, position)
    screen = visit(path, **options).phase("waiting")
    other = Person(site).sit(path)
    other.ask("ready")
    screen.ready().phase("playing").still()
    other.until(phase="playing")
    return screen, other
