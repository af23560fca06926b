"""The daily deal, the search for a stranger, and Match me."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from games.engine.commands import Level
from games.engine.table import Mode, new_table
from tests.clients import set_save, sql
from tests.harness.servers import wait_for
from tests.positions import LAST_TWO, position

SEARCHES = "SELECT 1 FROM games_connection WHERE kind = 'search'"
SHARE = "navigator.share = async (data) => { window.shared = data; }"


@pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)
@pytest.mark.parametrize("leave", ["Stop looking", "One device", "away"])
def test_leaving_the_page_leaves_the_queue(visit, site, leave):
    screen = visit("/stranger/")
    expect(screen.page.locator(".seeking")).to_contain_text("Looking")
    wait_for(lambda: sql(site, SEARCHES), "a place in the queue")
    if leave == "away":
        screen.page.goto(site.url + "/rounds/")
    else:
        screen.link(leave).click()
    wait_for(lambda: not sql(site, SEARCHES), "the place to be given up")
    expect(screen.page.locator(".seeking")).to_be_hidden()


@pytest.mark.parametrize("wins", [True, False])
def test_the_daily_deal_ends_with_a_streak_and_a_result_to_share(visit, site, wins):
    screen = visit(script=SHARE)
    screen.button("Menu").click()
    screen.link("Daily deal").click()
    expect(screen.status).to_contain_text("One try")
    assert screen.cards() == visit("/daily/").phase("waiting").cards()
    day = screen.page.locator(".table").get_attribute("data-socket").split("/")[3]
    start = LAST_TWO if wins else position(("KC KD KH KS 9C", "7H -- -- -- --"), "8S 8D")
    key = next(cookie["value"] for cookie in screen.page.context.cookies() if cookie["name"] == "speed_key")
    set_save(site, key, new_table(Mode.COMPUTER, start, Level.EASY, day))
    screen.page.reload()
    screen.ready().phase("playing").page.keyboard.press("Escape")
    screen.phase("paused").ready().phase("playing")
    for key in "sf" * wins:
        screen.page.keyboard.press(key)
    expect(screen.phase("finished").page.locator(".streak")).to_have_text(re.compile(r"Streak: 1 day\. Next deal in"))
    screen.button("Share my time" if wins else "Share my result").click()
    title, result, streak, race, link = screen.until("window.shared")["text"].splitlines()
    assert re.fullmatch(rf"Speed, daily deal of .* {int(day[8:])}, {day[:4]}", title)
    assert re.fullmatch(rf"I {'won' if wins else 'lost'} in \d+\.\d\ss · 1 pause", result)
    assert (streak, len(race), link) == ("Streak: 1 day", 10, f"{site.url}/daily/")


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12"])
def test_the_daily_deal_goes_by_the_players_date_and_a_page_offers_the_next_after_midnight(visit, zone):
    screen = visit("/rules/", timezone_id=zone)
    screen.page.clock.install()
    screen.page.goto(screen.page.url.replace("rules", "daily"))
    socket = screen.phase("waiting").page.locator(".table").get_attribute("data-socket")
    assert socket == f"/ws/daily/{datetime.now(ZoneInfo(zone)).date()}/"
    expect(screen.link("Play today’s deal")).to_be_hidden()
    screen.page.clock.set_system_time(datetime.now() + timedelta(days=1))
    screen.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(screen.link("Play today’s deal")).to_be_visible()


@pytest.mark.parametrize(("estimate", "pace"), [(None, "4.50"), ({"pace": 300, "rounds": 50}, "1.80")])
def test_match_me_is_offered_after_three_losses_to_easy_and_sets_a_slower_pace(visit, estimate, pace):
    screen = visit()
    for offered in (0, 0, 1):
        screen.lay_out(position(("KC KD KH KS 9C", "7H -- -- -- --"), "8S 8D"), Mode.COMPUTER).ready().phase("finished")
        expect(screen.button("Try Match me")).to_have_count(offered)
    if estimate:
        change = "(estimate) => localStorage.speed = JSON.stringify({ ...JSON.parse(localStorage.speed), estimate })"
        screen.page.evaluate(change, estimate)
        screen.page.reload()
    screen.button("Try Match me").click()
    expect(screen.phase("playing").page.locator(".who.top small")).to_have_text(f"{pace} s a card")
