"""Whole rounds through the page, with a reload in the middle of each."""

import re

import pytest
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Game, Person, room_at, sql
from tests.harness.link import PoorLink
from tests.harness.servers import Site
from tests.positions import LAST_TWO, OPENING

from .screen import DESKTOP, against_socket, play_out, play_until

# Where the hand and the piles are in each frame of a round, by its phase.
NOTE_PLACES = """
window.places = {};
requestAnimationFrame(function note() {
  const phase = document.querySelector(".table")?.dataset.phase;
  const tops = [...document.querySelectorAll(".hand.bottom, .pile")].map((each) => each.getBoundingClientRect().y);
  if (phase === "countdown" || phase === "playing") places[phase] = [...new Set([...(places[phase] ?? []), `${tops}`])];
  requestAnimationFrame(note);
});"""

both_browsers = pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)


def reload_in_mid_round(screen, *others):
    deck = screen.page.locator(".who.bottom .deck")
    play_until([screen, *others], lambda: int(deck.inner_text()) <= 13 or screen.look()["phase"] == "finished")
    screen.page.reload()
    for each in (screen, *others):
        assert each.phase("paused").cards() == {"top": [], "bottom": [], "centre": []}
        expect(each.status).to_contain_text("reloaded the page")
    assert int(deck.inner_text()) <= 14
    for each in (screen, *others):
        each.ready()
    screen.phase("playing")


@both_browsers
def test_a_round_against_the_computer(visit):
    screen = visit().phase("waiting")
    dealt = screen.cards()
    assert (len(dealt["bottom"]), dealt["top"]) == (5, [])
    screen.button("Level: Easy").click()
    screen.button("Medium").click()
    expect(screen.button("Level: Medium")).to_be_visible()
    assert screen.cards() == dealt
    reload_in_mid_round(screen.ready().phase("playing"))
    play_out(screen)
    expect(screen.result).to_contain_text(
        re.compile(r"win.* had \d+ cards? left\. The round took \d+\.\d\ss", re.DOTALL)
    )
    expect(screen.link("See the replay")).to_be_visible()
    screen.settled().page.keyboard.press("Enter")
    screen.phase("playing")


@both_browsers
def test_a_round_on_one_device(visit):
    screen = visit(size=DESKTOP).phase("waiting")
    screen.link("One device").click()
    expect(screen.button("Ready")).to_have_count(2)
    screen.page.keyboard.press("Enter")
    reload_in_mid_round(screen.phase("playing"))
    play_out(screen)
    expect(screen.page.locator(".result h2")).to_have_text(re.compile("Player [12] wins"))


@both_browsers
def test_a_round_with_a_friend(visit, site):
    host = visit()
    host.button("Invite").click()
    host.button("Play with a friend").click()
    link = host.page.get_by_role("textbox", name="Link").input_value()
    expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
    host.until("document.querySelector('.inviting img').naturalWidth > 0")
    host.in_menu("New deal")
    expect(host.status).to_contain_text("needs both players")
    host.button("Share invitation").click()
    expect(host.page.get_by_role("dialog")).to_be_visible()
    guest = visit(link.removeprefix(site.url), size=DESKTOP).phase("waiting")
    expect(guest.status).to_contain_text("You have been invited")
    expect(host.page).to_have_title(re.compile("Your friend is here"))
    host.ready()
    expect(host.status).to_contain_text("Waiting for your friend to press Ready")
    reload_in_mid_round(guest.ready().phase("playing"), host)
    expect(host.page.locator(".who.top")).to_have_attribute("data-presence", "here")
    play_out(host, guest)
    outcomes = {screen.page.locator(".result h2").inner_text() for screen in (host, guest)}
    assert outcomes == {"You win!", "Your friend wins"}
    host.button("Rematch").click()
    expect(guest.result).to_contain_text("wants a rematch")
    guest.settled().page.keyboard.press("Enter")
    host.phase("playing")


def finished_against_socket(visit, site):
    screen, other = against_socket(visit, site, LAST_TWO)
    for key in "sf":
        screen.page.keyboard.press(key)
    other.until(phase="finished")
    return screen.phase("finished"), other


def test_the_replay_keeps_ones_place_and_request_but_starts_nothing(visit, site):
    screen, other = finished_against_socket(visit, site)
    screen.button("Rematch").click()
    screen.link("See the replay").click()
    expect(screen.status).to_contain_text("Move 0 of 2")
    assert screen.path == other.state["replay"]
    assert other.ask("pause")["players"][0]["wants_deal"]
    other.ask({"type": "new_deal", "round": 1})
    other.ask("ready")
    expect(screen.page.locator(".called")).to_contain_text("is ready")
    screen.link("Back to the table").click()
    screen.phase("waiting").ready().phase("playing")


def test_reactions_are_shown_unless_they_are_muted(visit, site):
    screen, other = finished_against_socket(visit, site)
    bubble = screen.page.locator(".who.top .bubble")
    other.ask({"type": "react", "reaction": "thanks"})
    expect(bubble).to_have_text("Thanks!")
    screen.button("Reactions").click()
    screen.button("Wow!").click()
    expect(screen.page.locator(".who.bottom .bubble")).to_have_text("Wow!")
    screen.choose("Mute reactions")
    other.ask({"type": "react", "reaction": "oops"})
    other.ask({"type": "new_deal", "round": 1})
    expect(screen.result).to_contain_text("wants a rematch")
    expect(bubble).to_have_text("Thanks!")


def test_a_rematch_that_is_declined_is_called_a_rematch(visit, site):
    screen, other = finished_against_socket(visit, site)
    screen.button("Rematch").click()
    other.until(lambda state: state["players"][0]["wants_deal"])
    other.ask("keep_deal")
    expect(screen.result).to_contain_text("Your friend does not want a rematch just now.")


def test_the_address_and_the_table_agree_however_slow_the_link(visit, site, keep):
    link = keep(PoorLink(site.port))
    screen = visit("/", link).phase("waiting")
    link.hold()
    screen.link("One device").click()
    for step, path, buttons in ((None, "/local/", 2), ("back", "/", 1), ("forward", "/local/", 2)):
        if step:
            screen.page.evaluate(f"history.{step}()")
        expect(screen.button("Ready")).to_have_count(buttons)
        assert screen.page.evaluate("location.pathname") == path
    link.release()


def test_a_new_deal_in_mid_round_is_asked_about_and_enter_then_means_ready(visit):
    screen = visit("/local/", size=DESKTOP).ready().phase("playing")
    before = screen.cards()
    screen.in_menu("New deal")
    screen.button("Keep playing").click()
    assert screen.phase("playing").cards() == before
    screen.button("Menu").press("Enter")
    screen.button("New deal").press("Enter")
    screen.page.locator("#confirm").get_by_role("button", name="New deal").press("Enter")
    dealt = screen.phase("waiting").cards()
    screen.page.keyboard.press("Enter")
    assert screen.phase("playing").cards() == dealt != before


@pytest.mark.parametrize("control", ["Menu", "Invite", "Hard", "Strict play"])
def test_after_a_dialog_or_a_choice_by_keys_enter_means_ready(visit, control):
    screen = visit().phase("waiting")
    if control not in ("Menu", "Invite"):
        screen.button("Menu").press("Enter")
    screen.button(control).press("Enter")
    screen.page.keyboard.press("Escape")
    screen.page.keyboard.press("Enter")
    screen.phase("playing")


def test_the_table_has_the_keys_in_the_instant_that_a_dialog_closes(visit):
    screen = visit("/local/", size=DESKTOP).ready().phase("playing")
    press = "(button) => { button.click(); return document.activeElement.matches('.table') }"
    screen.button("Menu").press("Enter")
    assert screen.button("Close").evaluate(press)
    for answer in ("Keep playing", "New deal"):
        screen.in_menu("New deal")
        assert screen.page.locator("#confirm").get_by_role("button", name=answer).evaluate(press)


def test_a_request_for_a_new_deal_stops_nothing_and_a_refusal_is_told(visit, site):
    screen, other = against_socket(visit, site, OPENING, size=DESKTOP)
    other.ask({"type": "new_deal", "round": 1})
    expect(screen.page.locator(".banner:visible")).to_contain_text("asks for a new deal")
    expect(screen.page.locator(".table")).to_be_focused()
    screen.page.keyboard.press("a")
    other.until(centre=["7H", "KD"])
    screen.button("Keep this deal").click()
    other.until(lambda state: not state["players"][1]["wants_deal"], round=1)
    screen.in_menu("New deal")
    other.until(lambda state: state["players"][0]["wants_deal"])
    other.ask("keep_deal")
    expect(screen.status).to_contain_text("declined")
    screen.in_menu("Resign")
    screen.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(screen.result).to_contain_text("You resigned")


@pytest.mark.parametrize("mode", ["/", "/local/", "/daily/", "room"])
def test_in_play_a_phone_shows_at_most_six_controls(visit, site, mode):
    screen = visit(Person(site).open_room() if mode == "room" else mode).phase("waiting")
    if mode == "room":
        screen.page.goto(site.url + (path := room_at(site, OPENING)))
        screen.phase("waiting")
        (friend := Person(site).sit(path)).ask("ready")
        expect(screen.page.locator(".who.top small")).to_have_text("ready")
    screen.ready().phase("playing")
    controls = screen.page.locator("a:visible, button:visible:not(.card, .ear-offer)")
    assert 3 <= controls.count() <= 6, controls.all_inner_texts()
    screen.button("Pause").click()
    expect(screen.button("Invite")).to_be_visible()
    if mode == "room":
        screen.in_menu("Resign")
        screen.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
        friend.until(ended="resign")


def test_from_the_countdown_to_the_last_card_nothing_shifts(visit, keep):
    site = keep(Site(SPEED_COUNTDOWN_MS="500"))
    room = room_at(site, OPENING)
    for path in ("/", "/local/", "/daily/", room):
        screen = visit(path, site, script=NOTE_PLACES).phase("waiting")
        if path == room:
            (friend := Person(site).sit(room)).ask("ready")
        screen.ready().phase("playing")
        for key in "asdfg":  # Some fit, and the others bring a remark.
            screen.page.keyboard.press(key)
        places = screen.still().page.evaluate("places")
        assert places.keys() == {"countdown", "playing"}, path
        assert len({*places["countdown"], *places["playing"]}) == 1, (path, places)
    friend.close()


def test_a_room_loads_no_solo_engine_and_no_table_waits_for_htmx(visit, site):
    screen = visit("/rules/", service_workers="block")
    screen.page.route("**/django_htmx/**", lambda route: route.abort())
    scripts = []
    screen.page.on("response", lambda response: "/static/js/" in response.url and scripts.append(response))
    screen.page.goto(site.url + Person(site).open_room())
    screen.phase("waiting")
    assert ["chainAfter" in each.text() for each in scripts] == [False]
    screen.page.goto(site.url)
    screen.ready().phase("playing")
    assert ("chainAfter" in scripts[-1].text(), len(scripts)) == (True, 2)


def test_a_notice_can_be_closed_and_nothing_moves(visit, site):
    game = Game((site, site))
    screen = visit(game.path).phase("playing")
    before = screen.still().pile(0).bounding_box()
    screen.page.locator(".note-card:visible").get_by_role("button", name="Close").click()
    expect(screen.page.locator(".note-card:visible")).to_have_count(0)
    assert screen.pile(0).bounding_box() == before


@pytest.mark.parametrize("path", ["/rules/", "/rounds/"])
def test_the_other_pages_have_the_language_switch(visit, path):
    screen = visit(path)
    screen.button("Русский").click()
    screen.button("English").click()
    assert (screen.page.locator("html").get_attribute("lang"), screen.path) == ("en", path)


def test_a_second_tab_takes_over_and_the_first_can_change_nothing(visit):
    first = visit().ready().phase("playing")
    second = first.another_tab().phase("paused")
    expect(first.status).to_contain_text("another tab")
    expect(first.button("Level: Easy")).to_be_hidden()
    second.choose("Four-colour deck")
    first.choose("Very large ranks")
    second.page.reload()
    expect(second.phase("paused").button("Level: Easy")).to_be_visible()
    assert second.page.evaluate("(({colours, large}) => [colours, large])(JSON.parse(localStorage.speed))") == [
        True,
        True,
    ]
    first.button("Play here").click()
    expect(second.status).to_contain_text("another tab")


def test_the_page_reconnects_by_itself_after_the_server_is_killed(visit, keep):
    site = keep(Site())
    screen, _ = against_socket(lambda path: visit(path, site), site, OPENING)
    screen.provokes("htmx:(afterRequest|sendError)")
    site.kill()
    expect(screen.status).to_contain_text("Reconnecting")
    screen.button("Invite").click()
    screen.button("Share invitation").click()
    expect(screen.page.get_by_role("dialog").get_by_text("The site did not answer")).to_be_visible()
    site.start()
    expect(screen.status).to_contain_text("the server was interrupted")


def test_a_page_that_has_outlived_its_cookies_works_at_the_first_tap(visit):
    screen = visit(size=DESKTOP).phase("waiting")
    screen.page.context.clear_cookies()
    screen.button("Invite").click()
    screen.button("Play with a friend").click()
    expect(screen.status).to_contain_text("Waiting for a friend")


def test_a_damaged_room_and_a_deleted_one_say_so(visit, site):
    screen = visit(Person(site).open_room()).phase("waiting")
    code = screen.path.split("/")[2]
    sql(site, "UPDATE games_storedtable SET state = '', seq = seq + 1 WHERE code = ?", code)
    expect(screen.status).to_contain_text("damaged")
    screen.button("New deal").click()
    expect(screen.button("Ready")).to_be_visible()
    site.run("shell", "-c", f"Room.objects.filter(code='{code}').delete()")
    expect(screen.status).to_contain_text("has been closed")
    expect(screen.link("Start a new game")).to_be_visible()
    expect(screen.button("Share invitation")).to_be_hidden()


def test_the_lesson_teaches_each_move_and_touches_no_save(visit):
    screen = visit(size=DESKTOP).lay_out(OPENING, Mode.COMPUTER)
    saved = screen.saved()
    screen.link("Learn to play").click()
    for card, words in (("8S", "higher"), ("7C", "lower"), ("AS", "ace"), ("2H", "king, ace, two"), ("3C", "chain")):
        expect(screen.status).to_contain_text(words)
        screen.tap_until_laid(card)
    for card in ("4S", "5D"):
        screen.tap_until_laid(card)
    play_until([screen], lambda: "A tap takes the left" in screen.status.inner_text())
    expect(screen.page.locator(".held")).to_have_count(0)
    screen.still().drag("6H", screen.middle_of_pile(1))
    screen.page.mouse.up()
    expect(screen.status).to_contain_text("Flip")
    play_out(screen)
    screen.settled().page.keyboard.press("Enter")
    assert screen.phase("waiting").saved() == saved
    assert screen.look()["centre"] == ["8S", "KD"]
    screen.link("Learn to play").click()
    expect(screen.status).to_contain_text("Tap the 8")
    screen.link("Skip the lesson").click()
    expect(screen.page.locator(".tip")).to_be_visible()
