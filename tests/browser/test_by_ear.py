"""What is heard: the table as a screen reader speaks it, and the sounds."""

import re

from playwright.sync_api import expect

from games.engine.cards import fits
from games.engine.table import Mode
from tests.clients import Person, room_at
from tests.harness.servers import wait_for
from tests.positions import OPENING, play

from .screen import DESKTOP, LOOK, against_socket

WORDS = "ace two three four five six seven eight nine ten jack queen king"
RANKS = dict(zip(WORDS.split(), "A23456789TJQK", strict=True)) | {"empty": None}
SLOTS = ["One", "Two", "Three", "Four", "Five"]
BY_EAR = "localStorage.speed ??= JSON.stringify({ byEar: true })"
SEEDED = """{
  let last = 7;
  crypto.getRandomValues = (array) => {
    for (const index of array.keys()) array[index] = last = (last * 48271) % 2147483647;
    return array;
  };
  Math.random = () => 0.5;
}"""

# Notes each utterance, with the table as it is drawn at that moment.
LISTEN = f"""() => {{
  window.heard = [];
  for (const region of document.querySelectorAll(".caller")) {{
    new MutationObserver(() => {{
      const slots = [...document.querySelectorAll("[data-hand=bottom] .slot")];
      const hand = slots.map((slot) => slot.querySelector("[data-card]")?.dataset.card[0] ?? null);
      if (region.textContent) heard.push({{ text: region.textContent, hand, ...({LOOK})() }});
    }}).observe(region, {{ childList: true }});
  }}
}}"""


class Listener:
    """Knows the table only by what is spoken."""

    def __init__(self, screen):
        self.page, self.tops, self.hand, self.blocked = screen.page, [None, None], [None] * 5, False
        self.page.evaluate(LISTEN)

    def listen(self):
        utterances = self.page.evaluate("heard.splice(0)")
        for utterance in utterances:
            self.blocked = False
            for sentence in re.findall(r"[^. ][^.]*", utterance["text"]):
                self._take_in(sentence, utterance)
        return utterances

    def _take_in(self, sentence, table):
        subject, *words = re.findall(r"\w+", sentence)
        if subject in ("Left", "Right"):
            pile = int(subject == "Right")
            self.tops[pile] = RANKS[words[0]]
            assert self.tops[pile] == table["centre"][pile][0], table
        elif subject == "Hand":
            self.hand = [RANKS[word] for word in words]
            assert self.hand == table["hand"], table
        elif subject in SLOTS:
            slot = SLOTS.index(subject)
            self.hand[slot] = RANKS[words[0]]
            assert self.hand[slot] == table["hand"][slot], table
        else:
            assert (subject, table["blocked"]) == ("Blocked", True), table
            self.blocked = True

    def key(self):
        if self.blocked:
            return "Space"
        for slot, rank in enumerate(self.hand):
            if rank and any(top and fits(f"{rank}S", f"{top}S") for top in self.tops):
                return str(slot + 1)
        return None


def test_a_round_is_won_against_the_slowest_computer_by_ear_and_keys_alone(visit):
    screen = visit(size=DESKTOP).phase("waiting")
    keyboard = screen.page.keyboard
    # The page's time is the test's to move, so that a busy machine does not hand the computer the round.
    screen.page.clock.install()
    screen.page.add_init_script(SEEDED)
    screen.lay_out(OPENING, Mode.COMPUTER, level="gentle")
    assert "screen reader" in screen.page.locator("a:visible, button:visible").first.inner_text()
    screen.page.locator(".ear-offer").press("Enter")
    expect(screen.page.locator(".caller[aria-live=assertive]")).to_contain_text("Play by ear is on")
    ear = Listener(screen)
    screen.page.clock.pause_at(screen.page.evaluate("Date.now()") / 1000 + 5)
    keyboard.press("Enter")
    screen.page.clock.run_for(100)
    assert ear.listen()[-1]["text"] == "Left eight. Right king. Hand: seven, ace, eight, five, queen."
    for _ in range(400):
        if key := ear.key():
            keyboard.press(key)
        screen.page.clock.run_for(700)
        ear.listen()
        if screen.look()["phase"] == "finished":
            break
    assert ear.hand.count(None) >= 4
    expect(screen.page.locator("[data-result]")).to_contain_text(re.compile("You w[io]n"))


def test_keys_repeat_the_table_and_tell_nothing_that_is_face_down(visit, site):
    screen, other = against_socket(visit, site, OPENING, script=BY_EAR)
    spoken, keyboard = screen.page.locator(".caller[aria-live=assertive]"), screen.page.keyboard
    keyboard.press("1")
    expect(spoken).to_contain_text("One: two.")
    for key, text in (
        ("h", "Hand: two, ace, eight, five, queen."),
        ("p", "Left seven. Right king."),
        ("c", "You have 19, they have 20."),
    ):
        keyboard.press(key)
        expect(spoken).to_have_text(text)
    other.ask("pause")
    screen.phase("paused")
    for key in "hp":
        keyboard.press("c")
        keyboard.press(key)
        expect(spoken).to_have_text("Those cards are face down.")


def test_without_the_switch_only_the_piles_are_spoken_and_newer_news_replaces_older(visit, site):
    screen, other = against_socket(visit, site, OPENING)
    spoken = screen.page.locator(".caller[aria-live=polite]")
    expect(spoken).to_have_text("Left eight. Right king.")
    for card in ("7C", "6C", "5D"):
        other.send(play(card))
    expect(spoken).to_have_text(re.compile(r"^Left five\.( Right king\.)?$"))


# Keeps each audio context, and for each source that starts, the filter's band or the tone's pitch.
AUDIO_SPY = """
window.contexts = [];
window.struck = [];
window.AudioContext = class extends AudioContext { constructor() { super(); contexts.push(this); } };
window.BiquadFilterNode = class extends BiquadFilterNode {
  constructor(context, options) { super(context, options); struck.push(options.frequency); }
};
"""


def test_ones_own_card_sounds_brighter_than_the_others_and_sound_comes_back(visit, site):
    screen, other = against_socket(visit, site, OPENING, script=AUDIO_SPY)

    def bands_of(act):
        screen.until("contexts.at(-1).state === 'running'")
        screen.page.evaluate("struck.length = 0")
        act()
        return screen.until("struck.length && struck")

    theirs = bands_of(lambda: other.ask(play("7C")))
    screen.page.evaluate("contexts.at(-1).suspend()")
    screen.status.click()
    mine = bands_of(lambda: screen.tap("AS"))
    assert min(mine) > max(theirs)
    screen.page.evaluate("contexts.at(-1).close()")
    screen.status.click()
    assert bands_of(lambda: other.ask(play("6C")))
    assert screen.page.evaluate("contexts.length") == 2


def test_a_friends_arrival_rings_after_the_first_touch_on_a_rooms_page(visit, site):
    path = room_at(site, OPENING)
    spy = "window.rung = 0; OscillatorNode.prototype.start = () => rung++; OscillatorNode.prototype.stop = () => {};"
    screen = visit(path, script=AUDIO_SPY + spy).phase("waiting")
    screen.status.click()
    screen.until("contexts.at(-1)?.state === 'running'")
    friend = Person(site).sit(path)
    wait_for(lambda: screen.page.evaluate("rung"), "the bell")
    assert friend.state["seat"] == 1
