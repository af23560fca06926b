"""Every phase, at every size, in both languages, with axe-core looking on."""

import pytest
from playwright.sync_api import expect

from tests.clients import Person, room_at
from tests.harness.servers import ROOT, Site
from tests.positions import LAST_TWO, OPENING, play

from .screen import SIZES, against_socket

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text()

MISFITS = """() => {
  const parts = [...document.querySelectorAll(".app :is(a, button, .slot, .pile, .reserve, .status, .result)")]
    .filter((part) => part.checkVisibility({ visibilityProperty: true }) && !part.matches(".card"));
  const wrong = parts.filter((part) => {
    const { left, top, right, bottom, width, height } = part.getBoundingClientRect();
    const small = !part.matches(".status") && Math.min(width, height) < 43.9;
    const spills = part.matches("a, button, .status") && part.scrollHeight > part.clientHeight + 2;
    return small || spills || left < 0 || top < 0 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5;
  });
  if (document.body.scrollWidth > innerWidth) wrong.push(document.body);
  return wrong.map((part) => part.outerHTML.slice(0, 90));
}"""


@pytest.fixture(scope="module")
def counting():
    with Site(SPEED_COUNTDOWN_MS="60000") as site:
        yield site


def violations(screen):
    screen.still().page.evaluate(AXE)
    found = screen.page.evaluate("axe.run()")["violations"]
    return [(each["id"], [node["html"][:100] for node in each["nodes"]]) for each in found]


def check(screen):
    size = screen.page.viewport_size
    assert violations(screen) == []
    for width, height in SIZES:
        screen.page.set_viewport_size({"width": width, "height": height})
        assert screen.still().page.evaluate(MISFITS) == [], (width, height)
    screen.page.set_viewport_size(size)


LOOKS = pytest.mark.parametrize(
    "look",
    [{"color_scheme": "light", "locale": "en"}, {"color_scheme": "dark", "locale": "ru"}],
    ids=["light en", "dark ru"],
)


@LOOKS
@pytest.mark.parametrize("path", ["/", "/local/", "/daily/", "/stranger/"])
def test_a_table_before_play_and_in_the_countdown(visit, counting, look, path):
    screen = visit(path, counting, reduced_motion="reduce", **look).phase("waiting")
    check(screen)
    check(screen.ready().phase("countdown"))


@LOOKS
def test_a_room_in_every_phase_and_the_pages_after_it(visit, site, look):
    screen, other = against_socket(visit, site, LAST_TWO, **look)
    other.ask({"type": "new_deal", "round": 1})
    check(screen)
    check(visit(screen.path, **look).phase("playing"))
    other.ask("pause")
    check(screen.phase("paused"))
    other.ask("ready")
    screen.ready().phase("playing")
    for key in "sf":
        screen.page.keyboard.press(key)
    check(screen.phase("finished"))
    for path in (other.until(phase="finished")["replay"], "/rounds/", "/r/aaaaaaaaaaaaaaaa/", "/offline/"):
        screen.page.goto(site.url + path)
        assert violations(screen) == []


@LOOKS
def test_the_dialogs(visit, site, look):
    screen = visit(room_at(site, OPENING), **look).phase("waiting")
    check(screen)
    for opener in ("[data-do=share]", "nav button", "[data-opens=menu]"):
        screen.page.click(opener)
        expect(screen.page.get_by_role("dialog")).to_be_visible()
        assert violations(screen) == []
        screen.page.keyboard.press("Escape")


def test_the_language_follows_the_browser_and_can_be_switched(visit):
    screen = visit(locale="ru-RU").phase("waiting")
    expect(screen.status).to_have_text("Нажмите «Готов», чтобы начать.")
    expect(screen.page.get_by_role("img", name="15 карт в колоде")).to_have_count(2)
    screen.button("Меню").click()
    screen.button("English").click()
    expect(screen.status).to_have_text("Press Ready to start.")


def test_a_live_region_tells_the_tops_and_leaves_out_those_in_between(visit, site):
    screen, other = against_socket(visit, site, OPENING)
    region = screen.page.locator("[aria-live]")
    expect(region).to_have_text("Left: 8 of spades. Right: king of diamonds.")
    region.evaluate("""(region) => {
      window.said = 0;
      new MutationObserver(() => said++).observe(region, { childList: true });
    }""")
    for card in ("7C", "6C", "5D"):
        other.send(play(card))
    expect(region).to_have_text("Left: 5 of diamonds. Right: king of diamonds.")
    assert screen.page.evaluate("said") < 3


def test_hints_four_colours_and_silence_are_chosen_and_remembered(visit, site):
    spy = """window.noises = 0; window.locks = 0;
    navigator.vibrate = OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => noises++;
    navigator.wakeLock.request = async () => (locks++, { release: () => locks-- });"""
    screen = visit("/local/", script=spy).lay_out(site, OPENING).ready().phase("playing")
    expect(screen.page.locator(".marked")).to_have_count(0)
    assert (screen.page.evaluate("noises") > 0, screen.page.evaluate("locks")) == (True, 1)
    screen.button("Menu").click()
    screen.until("locks === 0")
    for box in screen.page.get_by_role("checkbox").all():
        box.click()
    screen.page.reload()
    screen.ready().phase("playing")
    expect(screen.page.locator(".marked")).to_have_count(5)
    colours = "new Set([...document.querySelectorAll('.card svg')].map((svg) => getComputedStyle(svg).fill)).size"
    assert (screen.page.evaluate(colours), screen.page.evaluate("noises")) == (4, 0)


def test_the_first_visit_explains_the_game_and_later_ones_do_not(visit):
    screen = visit().phase("waiting")
    expect(screen.page.locator(".primer")).to_be_visible()
    screen.ready().phase("playing").page.goto(screen.page.url + "daily/")
    expect(screen.phase("waiting").page.locator(".primer")).to_be_hidden()


@pytest.mark.parametrize("script", ["", "delete Navigator.prototype.clipboard"], ids=["https", "plain http"])
def test_the_invitation_is_copied(visit, site, script):
    screen = visit(Person(site).open_room(), script=script, permissions=["clipboard-write"])
    screen.button("Invite").click()
    screen.page.get_by_role("dialog").get_by_role("button", name="Share invitation").click()
    screen.button("Copy").click()
    expect(screen.page.get_by_role("dialog")).to_contain_text("Copied")
    screen.page.evaluate("document.querySelector('.link input').toggleAttribute('readonly')")
    field = screen.page.get_by_role("textbox")
    field.fill("")
    field.press("ControlOrMeta+v")
    expect(field).to_have_value(screen.page.url)


def test_the_share_sheet_is_offered_where_there_is_one(visit, site):
    screen = visit(Person(site).open_room(), script="navigator.share = async (data) => { window.shared = data; }")
    screen.button("Share invitation").click()
    screen.button("Send…").click()
    assert screen.until("window.shared") == {"url": screen.page.url}
