"""A page, used as a player would use it."""

import json
import re
import time
from urllib.parse import urlsplit

import msgspec
from playwright.sync_api import expect

from games.engine.cards import fits
from games.engine.saves import save_of
from games.engine.table import Mode, new_table
from tests.clients import Person, room_at
from tests.harness.servers import wait_for

PHONE, DESKTOP = (390, 844), (1440, 900)
HIDE = "Object.defineProperty(document, 'hidden', { value: %s, configurable: true });"
HIDE += "document.dispatchEvent(new Event('visibilitychange'))"

LOOK = """() => {
  const cards = (selector) => [...document.querySelectorAll(`${selector} [data-card]`)].map((c) => c.dataset.card);
  const table = document.querySelector("[data-phase]");
  return { phase: table.dataset.phase, blocked: table.classList.contains("blocked"),
           top: cards("[data-hand=top]"), bottom: cards("[data-hand=bottom]"), centre: cards("[data-pile]") };
}"""


class Screen:
    def __init__(self, page):
        self.page, self.errors = page, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._hear)
        self._provoked = []
        self.status, self.result = page.locator(".table .status"), page.locator(".result")

    def _hear(self, line):
        provoked = any(re.search(pattern, line.text) for pattern in self._provoked)
        if "Content Security Policy" in line.text or (line.type == "error" and not provoked and _is_our_fault(line)):
            self.errors.append(f"{line.text} ({line.location['url']})")

    def provokes(self, pattern):
        """The test is about to cause errors of this kind in the console. Any other error there fails it."""
        self._provoked.append(pattern)
        return self

    @property
    def path(self):
        return urlsplit(self.page.url).path

    def look(self):
        return self.page.evaluate(LOOK)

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
        for button in self.page.locator("[data-do^=ready]:visible").all():
            button.click()
        return self

    def tap(self, card):
        self.page.mouse.click(*middle(self.card(card).locator("..")))

    def tap_until_laid(self, card):
        """A tap that follows the last one in its slot too soon is ignored."""
        wait_for(lambda: card in self.look()["centre"] or self.tap(card), f"{card} to be laid")

    def middle_of_pile(self, pile):
        return middle(self.pile(pile))

    def choose(self, name):
        self.button("Menu").click()
        self.page.get_by_label(name, exact=True).click()
        self.button("Close").click()

    def in_menu(self, name):
        """Open the menu, and press its button or link of that name."""
        self.button("Menu").click()
        menu = self.page.locator("#menu")
        menu.get_by_role("button", name=name, exact=True).or_(menu.get_by_role("link", name=name, exact=True)).click()
        return self

    def settled(self):
        """A result ignores presses for a moment, so that it can be read."""
        expect(self.page.locator("[data-result]:not([data-settling])")).to_be_visible()
        return self

    def another_tab(self):
        tab = Screen(self.page.context.new_page())
        tab.page.goto(self.page.url)
        return tab

    def installed(self):
        self.until("navigator.serviceWorker.controller?.state === 'activated'")
        return self

    def saved(self, mode="computer"):
        return json.loads(self.page.evaluate(f"localStorage['speed.save.{mode}']"))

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

    def lay_out(self, position, mode=Mode.LOCAL, **more):
        """Put a position into this browser's save, and open it."""
        expect(self.page.locator("[data-phase]")).not_to_have_attribute("data-phase", "loading")
        save = msgspec.to_builtins(save_of(new_table(mode, position))) | more
        prefs = {"estimate": {"pace": more["pace_ms"], "rounds": 9}} if "pace_ms" in more else None
        store = "(pairs) => pairs.forEach(([key, value]) => value && localStorage.setItem(key, JSON.stringify(value)))"
        self.page.evaluate(store, [[f"speed.save.{mode}", save], ["speed", prefs]])
        self.page.reload()
        return self.phase("waiting")


def _is_our_fault(line):
    """The browser itself logs each request that a test has cut off, and each that the site has refused on purpose."""
    if status := re.match(r"Failed to load resource: .* status of (\d+)", line.text):
        return status[1] == "500" or (status[1] == "404" and "/static/" in line.location["url"])
    return not re.match(r"Failed to load resource: net::|WebSocket connection to .* failed", line.text)


_SLOT_OF = """(card) => (document.querySelector(`.slot:has([data-card="${card}"])`)
  ?? document.querySelector(".status")).getBoundingClientRect().toJSON()"""


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def play_until(screens, done, seconds=120):
    deadline = time.monotonic() + seconds
    while not done():
        assert time.monotonic() < deadline, [screen.look() for screen in screens]
        if not any([screen.move() for screen in screens]):  # noqa: C419 (each must have its turn)
            time.sleep(0.03)


def play_out(*screens):
    play_until(screens, lambda: all(screen.look()["phase"] == "finished" for screen in screens))


def against_socket(visit, site, position, strict=False, **options):
    """A page in seat 0 and a program in seat 1, with the round started."""
    path = room_at(site, position)
    screen = visit(path, **options).phase("waiting")
    other = Person(site).sit(path)
    other.ask({"type": "strict", "on": strict})
    other.ask("ready")
    expect(screen.page.locator(".who.top[data-presence=here] small")).not_to_be_empty()
    screen.ready().phase("playing").still()
    other.until(phase="playing")
    return screen, other


def win_quickly(screen):
    screen.ready().phase("playing")
    for key in "sf":
        screen.page.keyboard.press(key)
    return screen.phase("finished")
