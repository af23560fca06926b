"""What the table looks like: the first page, the size of the cards, the stacks, and where a card comes from."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from games.engine.position import Position
from tests.clients import Person, room_at
from tests.harness.link import PoorLink
from tests.positions import BLOCKED, OPENING, play

from .screen import DESKTOP, PHONE, against_socket, middle

# Where each thing that is set moving is drawn in its first frame.
NOTE_STARTS = """
window.starts = [];
const animate = Element.prototype.animate;
Element.prototype.animate = function (...how) {
  const animation = animate.apply(this, how);
  const { x, y, width, height } = this.getBoundingClientRect();
  starts.push({ element: this, x: x + width / 2, y: y + height / 2 });
  return animation;
};"""


def start_of(screen, selector):
    found = f"starts.filter(({{ element }}) => element.matches({selector!r})).map(({{ x, y }}) => [x, y])[0]"
    return screen.until(found)


def boxes(screen, selector):
    return [each.bounding_box() for each in screen.page.locator(selector).all()]


def test_the_first_page_on_a_phone_says_what_it_is_and_offers_little_else(visit):
    screen = visit("/").phase("waiting")
    expect(screen.page.get_by_text("A card race for two")).to_be_in_viewport()
    controls = screen.page.locator("#app :is(a, button, input):not(.card):visible")
    names = [each.get_attribute("aria-label") or each.inner_text().strip() for each in controls.all()]
    assert names[:5] == ["Speed", "Vs computer", "One device", "Invite", "Menu"]
    assert sorted(names[5:]) == ["Close", "Learn to play", "Level: Easy", "Ready"]
    screen.button("Invite").click()
    expect(screen.button("Play with a friend")).to_be_visible()
    expect(screen.link("Daily deal").or_(screen.link("Play a stranger"))).to_have_count(0)


def test_in_play_the_cards_fill_a_desktop_and_the_menu_has_the_rules_and_a_new_deal(visit):
    screen = visit("/", size=DESKTOP).phase("waiting")
    before = boxes(screen, ".slot")
    screen.ready().phase("playing")
    slots = boxes(screen, ".slot")
    assert slots == before
    assert slots[-1]["x"] + slots[-1]["width"] - slots[0]["x"] > 0.6 * DESKTOP[0]
    assert 3 * slots[0]["height"] > 0.8 * DESKTOP[1]
    expect(screen.page.locator(".chip:visible, .bar nav:visible")).to_have_count(0)
    screen.button("Menu").click()
    expect(screen.button("New deal")).to_be_visible()
    screen.button("How to play").click()
    expect(screen.page.get_by_role("dialog", name="How to play")).to_be_visible()


def test_a_deck_is_as_large_as_its_cards_make_it_up_to_the_greatest_head_start(visit, site):
    ours, theirs = OPENING.decks
    uneven = Position(OPENING.hands, (theirs[:10] + ours, theirs[10:]), OPENING.centre, OPENING.reserves)
    screen, _ = against_socket(visit, site, uneven)
    top, bottom = screen.page.locator(".deck").all()
    expect(top).to_have_text("5")
    expect(bottom).to_have_text("25")
    for size, side, card in (((320, 568), "width", "7H"), (DESKTOP, "height", "8D")):
        screen.page.set_viewport_size({"width": size[0], "height": size[1]})
        before, count = bottom.bounding_box()[side], int(bottom.inner_text())
        assert before > 1.3 * top.bounding_box()[side]
        screen.tap_until_laid(card)
        expect(bottom).to_have_text(str(count - 1))
        assert bottom.bounding_box()[side] < before - 1


def test_a_new_card_comes_from_its_deck_in_an_open_hand_and_in_a_hidden_one(visit, site):
    screen, other = against_socket(visit, site, OPENING, script=NOTE_STARTS)
    decks = [middle(screen.page.locator(f".who.{side} .deck .back")) for side in ("top", "bottom")]
    screen.page.evaluate("starts.length = 0")
    other.ask(play("9H"))
    assert start_of(screen, ".hand.top .back") == pytest.approx(decks[0], abs=2)
    screen.tap_until_laid("QD")
    assert start_of(screen, ".hand.bottom .back, [data-card='2C']") == pytest.approx(decks[1], abs=2)


def test_a_flip_comes_from_the_reserves(visit):
    screen = visit("/local/", script=NOTE_STARTS).lay_out(BLOCKED).ready().phase("playing").still()
    reserves = [middle(each) for each in screen.page.locator(".reserve .back").all()]
    screen.button("Flip centre cards").click()
    assert start_of(screen, "[data-card='4C']") == pytest.approx(reserves[0], abs=8)
    assert start_of(screen, "[data-card='4D']") == pytest.approx(reserves[1], abs=8)
    expect(screen.page.locator(".reserve")).to_have_text(["4", "4"])


def test_with_reduced_motion_nothing_moves(visit):
    screen = visit("/local/", script=NOTE_STARTS, reduced_motion="reduce").lay_out(OPENING).ready().phase("playing")
    screen.tap_until_laid("7H")
    expect(screen.card("2C")).to_be_visible()
    assert screen.page.evaluate("starts.length + document.getAnimations().length") == 0


@pytest.mark.parametrize("path", ["/", "/local/"])
def test_on_a_phone_the_cards_are_played_where_they_were_dealt(visit, path):
    screen = visit(path).phase("waiting")
    before = boxes(screen, ".slot, .pile")
    assert boxes(screen.ready().phase("playing"), ".slot, .pile") == before


@pytest.mark.parametrize("size", [(360, 640), PHONE, DESKTOP], ids=str)
def test_no_card_moves_when_a_notice_comes_in_play(visit, site, size):
    screen, other = against_socket(visit, site, OPENING, size=size)
    before = boxes(screen, ".slot, .pile")
    other.ask({"type": "new_deal", "round": 1})
    expect(screen.button("Agree")).to_be_visible()
    assert boxes(screen, ".slot, .pile") == before


def test_a_pile_shows_that_cards_lie_under_its_top_one_also_after_a_reload(visit, site):
    path = room_at(site, OPENING)
    screen, other = visit(path).phase("waiting"), Person(site).sit(path)
    under = screen.page.locator("[data-pile='0'] > :not([data-card]):visible")
    expect(under).to_have_count(0)
    other.ask("ready")
    screen.ready().phase("playing").tap_until_laid("7H")
    expect(under).not_to_have_count(0)
    screen.page.reload()
    screen.phase("paused")
    expect(screen.page.locator("[data-pile='0'] > .edge:visible")).not_to_have_count(0)


@pytest.mark.parametrize("language", [code for code, _ in settings.LANGUAGES])
def test_a_first_visit_is_under_100_kb_with_all_that_is_kept_for_offline_play(visit, keep, site, language):
    link = keep(PoorLink(site.port))
    visit("/", link, locale=language).installed()
    assert link.bytes_down < 100_000
