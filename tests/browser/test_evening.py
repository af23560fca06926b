"""The end of a round, and the next round that it leads to."""

import re

import pytest
from django.conf import settings
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Person, make_moves, room_at, start
from tests.positions import LAST_TWO, position

from .screen import DESKTOP, against_socket

SMALLEST_PHONE = (320, 568)
# The computer holds its last card, and the person has none that fits.
ABOUT_TO_LOSE = position(("2C 2D 2H 5C 5D", "7H -- -- -- --"), "8S KD")


def lay_last_two(screen):
    for key in "sf":
        screen.page.keyboard.press(key)
    return screen.phase("finished")


def solo_round(screen, start=LAST_TWO, **more):
    screen.lay_out(start, Mode.COMPUTER, **more).ready()
    return lay_last_two(screen.phase("playing")) if start is LAST_TWO else screen.phase("finished")


def offer(screen):
    return screen.result.locator("[data-part=offer]")


def two_friends(visit, site):
    path = room_at(site, LAST_TWO)
    pair = [visit(path, size=size).phase("waiting") for size in (SMALLEST_PHONE, DESKTOP)]
    for screen in pair:
        screen.ready()
    return [screen.phase("playing") for screen in pair]


def test_a_second_win_brings_the_offer_of_a_head_start_and_both_see_the_counts(visit, site, picture):
    path = room_at(site, LAST_TWO)
    winner = Person(site).sit(path)
    loser = visit(path, size=SMALLEST_PHONE).phase("waiting")
    loser.ready()
    start(winner)
    make_moves([winner])
    expect(loser.result).to_contain_text(re.compile(r"Your friend wins\s+You had \d+ cards left"))
    expect(offer(loser)).to_be_hidden()
    loser.button("Rematch").click()
    winner.until(lambda state: state["players"][1]["wants_deal"])
    winner.ask({"type": "new_deal", "round": 1})
    start(winner)
    loser.phase("playing").in_menu("Resign")
    loser.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(offer(loser)).to_contain_text("A head start")
    picture(loser.settled(), "head-start-offer")
    loser.button("Try a head start").click()
    cards = winner.until(lambda state: "head_start" in state)["head_start"]["cards"]
    expect(loser.result).to_contain_text(f"you start with {20 - cards} cards against {20 + cards}")
    loser.button("Rematch").click()
    winner.ask({"type": "new_deal", "round": 2})
    expect(loser.status).to_have_text(f"You have {20 - cards} cards, your friend {20 + cards}. Press Ready to start.")
    picture(loser.still(), "head-start-counts")
    loser.button("Head start").click()
    assert [player["deck"] for player in winner.until(lambda state: "head_start" not in state)["players"]] == [15, 15]


def test_on_one_device_the_switch_gives_the_counts(visit, picture):
    screen = visit("/local/", size=SMALLEST_PHONE).lay_out(position(("-- 7H -- 6C --", "7C 2D 9H TC --"), "8S KD"))
    lay_last_two(screen.ready().phase("playing"))
    screen.button("Head start").click()
    expect(screen.result).to_contain_text("Player 2 starts with 18 cards against 22")
    picture(screen.settled(), "one-device-result")
    screen.button("Rematch").click()
    expect(screen.status).to_contain_text("Player 1 has 22 cards, Player 2 has 18.")
    screen.page.reload()
    expect(screen.phase("waiting").button("Head start")).to_have_attribute("aria-pressed", "true")


def test_ten_wrong_cards_bring_the_offer_of_strict_play_to_both_and_it_is_not_repeated(visit, site, picture):
    host, guest = two_friends(visit, site)
    for _ in range(10):
        guest.page.keyboard.press("g")
    lay_last_two(host)
    for screen in (host, guest):
        expect(offer(screen)).to_contain_text("In strict play")
        expect(screen.button("Strict play")).to_have_attribute("aria-pressed", "false")
        expect(screen.button("Share invitation")).to_be_hidden()
        assert len(screen.look()["centre"]) == 2
    host.button("Rematch").click()
    expect(guest.result).to_contain_text("Your friend wants a rematch")
    picture(host.still(), "result-phone")
    picture(guest.still(), "result-desktop")
    host.button("No thanks").click()
    expect(offer(host)).to_be_hidden()
    host.page.reload()
    expect(host.button("Rematch")).to_be_visible()
    expect(offer(host)).to_be_hidden()
    guest.button("Try strict play").click()
    expect(host.result).to_contain_text("Strict play is on")
    expect(offer(guest)).to_be_hidden()


def test_nine_wrong_cards_bring_no_offer(visit):
    screen = visit("/local/").lay_out(LAST_TWO).ready().phase("playing")
    for _ in range(9):
        screen.page.keyboard.press("t")
    expect(lay_last_two(screen).button("Rematch")).to_be_visible()
    expect(offer(screen)).to_be_hidden()


def test_a_second_enter_does_not_deal_the_result_away(visit):
    screen = visit("/local/").lay_out(LAST_TWO).ready().phase("playing")
    screen.page.evaluate(
        "() => { window.setTimeout = ((set) => (work, ms) => ms > 500 || set(work, ms))(setTimeout); }"
    )
    lay_last_two(screen).page.keyboard.press("Enter")
    screen.button("Strict play").click()
    expect(screen.button("Strict play")).to_have_attribute("aria-pressed", "true")
    assert (screen.look()["phase"], screen.saved("local")["round"]) == ("finished", 1)


def test_solo_wins_lead_to_the_daily_deal_and_then_to_the_next_level(visit, picture):
    screen = visit().phase("waiting")
    solo_round(screen, clock=60_000)
    expect(offer(screen)).to_contain_text("The daily deal")
    expect(screen.result).not_to_contain_text("best")
    solo_round(screen)
    expect(screen.result).to_contain_text("A new best, without strict play")
    picture(screen.settled(), "solo-result")
    screen.button("Try Medium").click()
    assert screen.phase("playing").saved()["level"] == "medium"


def test_three_losses_lead_to_a_gentler_level_unless_that_was_declined(visit):
    screen = visit().phase("waiting")
    offers = []
    for _ in range(4):
        solo_round(screen, ABOUT_TO_LOSE, level="hard")
        offers.append(offer(screen).locator(".lesser:visible").all_inner_texts()[:1])
        if offers[-1] == ["Try Medium"]:
            screen.button("No thanks").click()
    assert offers == [["Play the daily deal"], [], ["Try Medium"], []]


def test_someone_who_looks_alone_is_told_so_and_the_search_goes_on(visit, site, picture):
    screen = visit("/rules/", size=SMALLEST_PHONE)
    screen.page.clock.install()
    screen.page.goto(f"{site.url}/stranger/")
    search = screen.page.locator(".seeking")
    expect(search).to_contain_text("Looking")
    screen.page.clock.fast_forward(20_000)
    expect(search).to_contain_text("Nobody else is here")
    expect(screen.button("Play with a friend")).to_be_visible()
    picture(screen, "alone")
    screen.button("Play the computer").click()
    screen.phase("playing")
    other = Person(site).connect("/stranger/")
    screen.page.wait_for_url("**/r/*/")
    other.close()


def test_after_a_round_a_newcomer_takes_the_vacated_seat_and_inherits_no_result(visit, site, picture):
    maker, guest = two_friends(visit, site)
    path = lay_last_two(maker).path
    maker.in_menu("Leave this room")
    maker.button("Yes, leave").click()
    expect(guest.result).to_contain_text("Your friend has left this room")
    expect(guest.result.locator(".primary:visible")).to_have_text("Share invitation")
    newcomer = visit(f"{path}?watch=1", size=SMALLEST_PHONE).phase("finished")
    picture(newcomer.still(), "watcher")
    newcomer.button("Take the seat").click()
    expect(newcomer.result.get_by_role("heading")).to_have_text("The seat is yours")
    for screen in (newcomer, guest):
        screen.button("Rematch").click()
    newcomer.phase("playing")


def test_after_a_round_a_friend_in_another_browser_asks_for_the_seat(visit, site):
    host, old = against_socket(visit, site, LAST_TWO, size=SMALLEST_PHONE)
    lay_last_two(host)
    old.close()
    new = visit(host.path, size=SMALLEST_PHONE).phase("finished")
    new.button("Ask for the seat").click()
    host.button("Let them in").click()
    expect(new.button("Rematch")).to_be_visible()


@pytest.mark.parametrize("language", [code for code, _ in settings.LANGUAGES])
def test_on_the_smallest_phone_a_result_and_its_offer_need_no_scrolling(visit, picture, language):
    screen = solo_round(visit(size=SMALLEST_PHONE, locale=language).phase("waiting")).settled()
    for control in ("[data-part=challenge]", "[data-part=offer-daily]", "[data-do=decline-offer]"):
        expect(screen.result.locator(control)).to_be_in_viewport(ratio=1)
    picture(screen, f"smallest-{language}")


def test_a_name_that_has_gone_from_the_result_goes_from_what_was_spoken(visit, site):
    path, winner = room_at(site, LAST_TWO), Person(site)
    winner.post("/name/", name="Bob")
    socket = winner.sit(path)
    screen = visit(path).phase("waiting").ready()
    expect(screen.page.locator("#name-top")).to_have_text("Bob")
    start(socket)
    make_moves([socket])
    expect(screen.page.locator(".announcer")).to_contain_text("Bob wins")
    winner.post(f"{path}leave/")
    expect(screen.result).to_contain_text("Your friend wins")
    expect(screen.page.locator(".table")).not_to_contain_text("Bob")
