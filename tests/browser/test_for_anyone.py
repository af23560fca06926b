"""Language, screen readers, preferences and sharing."""

import pytest
from django.utils import translation
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Person, room_at
from tests.positions import OPENING, position


def russian(text):
    with translation.override("ru"):
        return translation.gettext(text)


def test_the_language_follows_the_browser_and_can_be_switched(visit):
    screen = visit(locale="ru-RU").phase("waiting")
    expect(screen.status).to_have_text(russian("Press Ready to start."))
    expect(screen.page.get_by_role("img", name="15 карт в колоде")).to_have_count(2)
    screen.button(russian("Menu")).click()
    screen.button("English").click()
    expect(screen.status).to_have_text("Press Ready to start.")


def test_hints_four_colours_and_silence_are_chosen_and_remembered(visit):
    spy = """window.noises = 0; window.locks = 0;
    navigator.vibrate = AudioScheduledSourceNode.prototype.start = AudioScheduledSourceNode.prototype.stop =
      AudioBufferSourceNode.prototype.start = () => noises++;
    navigator.wakeLock.request = async () => (locks++, { release: () => locks-- });"""
    screen = visit("/local/", script=spy).lay_out(OPENING).ready().phase("playing")
    expect(screen.page.locator(".marked")).to_have_count(0)
    assert (screen.page.evaluate("noises") > 0, screen.page.evaluate("locks")) == (True, 1)
    screen.button("Menu").click()
    screen.until("locks === 0")
    for box in map(screen.page.get_by_label, ("Sound and vibration", "Four-colour deck", "Mark cards that fit")):
        box.click()
    screen.page.reload()
    screen.ready().phase("playing")
    expect(screen.page.locator(".marked")).to_have_count(5)
    colours = "new Set([...document.querySelectorAll('.card svg')].map((svg) => getComputedStyle(svg).fill)).size"
    assert (screen.page.evaluate(colours), screen.page.evaluate("noises")) == (4, 0)


def test_the_first_visit_explains_the_game_and_later_ones_do_not(visit):
    screen = visit().phase("waiting")
    expect(screen.page.locator(".note-card:visible")).to_contain_text("ace")
    screen.ready().phase("playing").page.goto(screen.page.url + "daily/")
    expect(screen.phase("waiting").page.locator(".note-card:visible")).to_be_hidden()


@pytest.mark.parametrize("script", ["", "delete Navigator.prototype.clipboard"], ids=["https", "plain http"])
def test_the_invitation_is_copied(visit, site, script):
    screen = visit(Person(site).open_room(), script=script, permissions=["clipboard-write"])
    screen.button("Invite").click()
    screen.page.get_by_role("dialog").get_by_role("button", name="Share invitation").click()
    screen.page.get_by_role("dialog").get_by_role("button", name="Copy").click()
    expect(screen.page.get_by_role("dialog")).to_contain_text("Copied")
    screen.page.evaluate("document.querySelector('dialog .link input').toggleAttribute('readonly')")
    field = screen.page.get_by_role("dialog").get_by_role("textbox")
    field.fill("")
    field.press("ControlOrMeta+v")
    expect(field).to_have_value(screen.page.url)


def test_the_share_sheet_is_offered_where_there_is_one(visit, site):
    screen = visit(room_at(site, OPENING), script="navigator.share = async (data) => { window.shared = data; }")
    screen.button("Share").click()
    assert screen.until("window.shared") == {"url": screen.page.url}


def test_a_refused_share_copies_and_a_refused_copy_leaves_the_link_selected(visit, site):
    refuse = "navigator.share = async () => { throw new DOMException('', 'NotAllowedError'); };"
    screen = visit(room_at(site, OPENING), script=refuse, permissions=["clipboard-write"])
    screen.button("Share").click()
    expect(screen.page.locator(".link")).to_contain_text("Copied")
    screen.page.evaluate("delete Navigator.prototype.clipboard; document.execCommand = () => false; 0")
    screen.button("Share").click()
    expect(screen.page.locator(".link")).to_contain_text("Select the text")


def test_someone_who_came_by_the_russian_address_goes_on_in_russian(visit):
    screen = visit("/ru/").phase("waiting")
    screen.button(russian("Invite")).click()
    screen.button(russian("Play with a friend")).click()
    expect(screen.status).to_contain_text("Ждём друга")


def test_a_browser_that_is_too_old_is_told(visit):
    expect(visit().phase("waiting").page.get_by_text("too old")).to_be_hidden()
    expect(visit(script="delete window.structuredClone").page.get_by_text("too old")).to_be_visible()


def test_russian_letters_are_a_preference(visit, picture):
    screen = visit(locale="ru").lay_out(
        position(("JH QS KD AC 5C", "7C 2D 9H TC TD"), "QH KS", reserves=("3C 3D", "4C 4D")), Mode.COMPUTER
    )
    jack = screen.card("JH").locator(".rank").first
    expect(jack).to_have_attribute("href", "#rJ")
    screen.button(russian("Menu")).click()
    screen.page.get_by_label(russian("This language’s letters on the cards")).click()
    screen.page.reload()
    expect(jack).to_have_attribute("href", "#letterJ")
    expect(screen.page.locator("#letterJ")).to_have_text("В")
    picture(screen.phase("waiting").still(), "russian-letters")
