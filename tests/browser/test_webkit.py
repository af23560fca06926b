"""Safari's engine, through plain WebDriver. It is not Safari, and its touches are a mouse's."""

import pytest
import requests

from games.engine.cards import fits
from tests.clients import Person, next_move
from tests.harness.servers import Server, wait_for
from tests.harness.tools import need

from .screen import LOOK

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class WebKit(Server):
    def command(self):
        quiet = ["env", f"HOME={self.folder}", "WEBKIT_DISABLE_COMPOSITING_MODE=1", "NO_AT_BRIDGE=1"]
        return [*quiet, need("xvfb"), "-a", "-s", "-screen 0 1280x1024x24", need("webkit"), f"--port={self.port}"]

    def stop(self):
        self.kill()

    def ask(self, path, **body):
        answer = requests.post(f"http://127.0.0.1:{self.port}/session{path}", json=body, timeout=60).json()["value"]
        assert not (isinstance(answer, dict) and "error" in answer), answer
        return answer


class Page:
    def __init__(self, driver):
        session = driver.ask("", capabilities={})["sessionId"]
        self.ask = lambda path, **body: driver.ask(f"/{session}/{path}", **body)
        self.ask("window/rect", width=450, height=900)  # It draws without a GPU, so a small window saves much time.

    def run(self, script):
        return self.ask("execute/sync", script=f"return {script}", args=[])

    def look(self):
        return self.run(f"document.querySelector('[data-phase]') && ({LOOK})()") or {"phase": None}

    def phase(self, phase):
        wait_for(lambda: self.look()["phase"] == phase, phase)

    def click(self, selector):
        box = self.run(f"document.querySelector({selector!r})?.getBoundingClientRect().toJSON()")
        if box:
            to = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
            steps = [to, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
            self.ask("actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def play_out(self, meanwhile=lambda: None):
        def move():
            meanwhile()
            seen = self.look()
            if seen["blocked"]:
                self.click("[data-do=flip]")
            for card in [c for c in seen["bottom"] + seen["top"] if any(fits(c, top) for top in seen["centre"])][:1]:
                self.click(f'.slot:has([data-card="{card}"])')
            return seen["phase"] == "finished"

        wait_for(move, "the round to end", 150)
        assert "win" in self.run("document.querySelector('.result h2').textContent")


@pytest.fixture(scope="module")
def page():
    with WebKit() as driver:
        yield Page(driver)


@pytest.mark.parametrize("path", ["/computer/", "/local/"])
def test_a_solo_round(page, site, path):
    page.ask("url", url=site.url + path)
    page.phase("waiting")
    assert page.run("document.querySelector('.slot').offsetWidth") >= 44
    spy = "{ request: async () => { window.askedIn = window.event?.type; return null; } }"
    page.run(f"void Object.defineProperty(navigator, 'wakeLock', {{ value: {spy} }})")
    page.click("[data-do=ready]")
    if path == "/local/":
        page.click("[data-do=ready-top]")
    page.phase("playing")
    assert page.run("window.askedIn") in ("pointerup", "click")  # Safari gives the lock only inside a press
    page.play_out()


def test_an_invitation_and_a_round_with_the_friend(page, site):
    page.ask("url", url=site.url)
    wait_for(lambda: page.look()["phase"] in ("waiting", "finished"), "the table")
    page.click(".invite")
    page.click("dialog[open] [data-do=new-room]")
    link = wait_for(lambda: page.run("document.querySelector('.inviting:not([hidden]) input')?.value"), "the link")
    friend = Person(site).sit(link.removeprefix(site.url))
    friend.ask("ready")
    wait_for(lambda: page.run("document.querySelector('.inviting').hidden"), "the friend")
    page.click("[data-do=ready]")
    page.phase("playing")

    def answer():
        friend.ask("keep_deal")
        if move := next_move(friend.state):
            friend.ask(move)

    page.play_out(answer)
