"""Solo play with the server gone, and what happens when it comes back."""

import json
import re
from itertools import pairwise

import pytest
from django.utils import translation
from msgspec.json import encode
from playwright.sync_api import expect

from games.engine.commands import Flip
from games.engine.lifecycle import Dealer, apply
from games.engine.saves import MOST_MOVES, save_of
from games.engine.table import Mode
from tests.clients import Person, sql
from tests.harness.link import PoorLink
from tests.harness.servers import Site, wait_for
from tests.harness.tools import need
from tests.hosting.test_deploy import Nginx
from tests.positions import LAST_TWO, OPENING, STUCK_HANDS, playing, position
from tests.released.test_format_1 import TABLES, released_site

from .screen import DESKTOP, Screen, play_out

CHAIN = position(("KC KD KH KS 9C", "7H 6C 5D 4H --"), "8S 8D", reserves=("JC", "JD"))


def in_russian(english):
    with translation.override("ru"):
        return translation.gettext(english)


@pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)
def test_with_the_server_gone_rounds_are_played_and_reach_it_later_once(visit, keep):
    site = keep(Site())
    screen = visit("/ru/", site).provokes("^htmx:").installed()
    assert sql(site, "SELECT count(*) FROM games_storedtable") == [(0,)]
    site.stop()
    for path in ("/", "/computer/", "/local/"):
        screen.page.goto(site.url + path)
        expect(screen.phase("waiting").button(in_russian("Menu"))).to_be_visible()
    play_out(screen.ready().phase("playing"))
    expect(screen.result).to_contain_text(in_russian("The replay will come when the network is back."))
    play_out(screen.lay_out(LAST_TWO).ready().phase("playing"))
    screen.button(in_russian("Invite")).click()
    screen.button(in_russian("Play with a friend")).click()
    expect(screen.page.get_by_role("dialog").get_by_text(in_russian("No connection"))).to_be_visible()
    site.start()
    expect(screen.page.get_by_role("dialog").get_by_text(in_russian("No connection"))).to_be_hidden()
    expect(screen.page.locator("[data-do=replay]")).to_have_attribute("href", re.compile("/replay/"))
    screen.page.reload()
    screen.phase("finished").page.goto(site.url + "/rounds/")
    expect(screen.page.locator(".list > a")).to_have_count(2)


@pytest.mark.parametrize(("level", "pace"), [("Easy", 1500), ("Medium", 850), ("Hard", 450)])
def test_each_level_keeps_its_pace_through_a_pause(visit, level, pace):
    screen = visit().lay_out(CHAIN, Mode.COMPUTER)
    screen.in_menu(level)
    screen.page.clock.install()
    screen.page.reload()
    screen.phase("waiting").page.clock.pause_at(screen.page.evaluate("Date.now()") / 1000 + 60)
    screen.page.keyboard.press("Enter")
    screen.page.clock.run_for(pace - 100)
    screen.page.keyboard.press("Escape")
    screen.page.clock.run_for(5000)
    screen.page.keyboard.press("Enter")
    screen.page.clock.run_for(pace * 4)
    times = [0, *(int(line.split()[0]) for line in screen.saved()["record"].split("\n")[1:])]
    assert [later - earlier for earlier, later in pairwise(times)] == [pytest.approx(pace, abs=2)] * 4


def test_both_saves_outlive_a_closed_browser_apart(playwright, site, tmp_path):
    def opened():
        context = playwright.chromium.launch_persistent_context(tmp_path, executable_path=need("chromium"))
        screen = Screen(context.pages[0])
        screen.page.goto(site.url + "/local/")
        return screen

    screen = opened().lay_out(OPENING).ready().phase("playing")
    screen.tap_until_laid("7H")
    screen.page.context.close()
    screen = opened().phase("paused").ready().phase("playing")
    assert screen.look()["centre"] == ["7H", "KD"]
    screen.button("Pause").click()
    screen.link("Vs computer").click()
    screen.phase("waiting").page.context.close()


def test_a_link_that_hangs_is_no_network_and_a_rooms_page_comes_back_by_itself(visit, keep, site):
    link = keep(PoorLink(site.port))
    screen, room = visit("/", link).provokes("^htmx:").installed(), Person(site).open_room()
    link.hold()
    screen.page.goto(link.url + "/local/")
    screen.phase("waiting").page.goto(link.url + room)
    expect(screen.page.get_by_role("heading")).to_have_text("No connection")
    link.release()
    screen.phase("waiting")


def test_a_page_that_the_server_queues_for_as_long_as_it_may_is_waited_for(visit, keep, site):
    link = keep(PoorLink(site.port))
    screen, room = visit("/", link).installed(), Person(site).open_room()
    link.round_trip = 8.5
    response = screen.page.goto(link.url + room, wait_until="commit")
    link.round_trip = 0
    assert room in response.text()
    screen.phase("waiting")


def test_behind_a_hardened_proxy_it_plays_online_and_takes_its_502_for_no_network(visit, keep):
    nginx, site = Nginx(), keep(Site())
    hardening = "add_header Referrer-Policy no-referrer; add_header Content-Security-Policy \"default-src 'self'\";"
    keep(nginx.configure(site, f"{hardening} proxy_cookie_flags ~ httponly secure;"))
    screen = visit("/local/", nginx, DESKTOP, ignore_https_errors=True).provokes("^htmx:").installed()
    play_out(screen.lay_out(LAST_TWO).ready().phase("playing"))
    expect(screen.link("See the replay")).to_be_visible()
    screen.settled().button("Invite").click()
    screen.button("Play with a friend").click()
    expect(screen.page.get_by_role("textbox", name="Link")).to_have_value(re.compile(f"{nginx.url}/r/"))
    code = screen.path.split("/")[2]
    site.stop()
    screen.page.reload()
    screen.link("Play the computer").click()
    screen.phase("waiting")
    assert code not in nginx.log


def test_the_first_releases_saves_appear_in_the_page(visit, keep):
    site = keep(released_site())
    screen = visit("/rules/", site)
    screen.page.context.add_cookies([{"name": "speed_key", "value": TABLES["local"]["key"], "url": site.url}])
    for name in ("local", "computer"):
        screen.page.goto(f"{site.url}/{name}/")
        seen = screen.phase("paused").ready().phase("playing").look()
        assert seen["bottom"] == TABLES[name]["cards"][4][0][0]
    assert screen.saved()["level"] == "medium"


@pytest.mark.parametrize("damage", ["{", "null", json.dumps({"format": 1, "mode": "local", "record": "7H"})])
def test_a_damaged_save_says_so_and_leaves_the_other_alone(visit, damage):
    screen = visit().lay_out(OPENING, Mode.COMPUTER)
    screen.page.evaluate("(text) => localStorage.setItem('speed.save.local', text)", damage)
    screen.link("One device").click()
    expect(screen.status).to_contain_text("damaged")
    screen.button("New deal").click()
    screen.ready().phase("playing").button("Pause").click()
    screen.link("Vs computer").click()
    screen.centre("8S KD")


def test_with_storage_blocked_it_plays_and_says_that_it_is_not_kept(visit):
    block = (
        "for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get: () => x });"
    )
    screen = visit("/local/", script=block)
    expect(screen.status).to_contain_text("not kept")
    play_out(screen.ready().phase("playing"))


def test_forgetting_this_browser_asks_and_then_leaves_nothing(visit, keep):
    site = keep(Site())
    screen = visit("/local/", site).lay_out(LAST_TWO)
    play_out(screen.ready().phase("playing"))
    wait_for(lambda: sql(site, "SELECT 1 FROM games_replay"), "the upload")
    screen.button("Menu").click()
    screen.button("Forget this browser").click()
    screen.button("Yes, forget it").click()
    screen.page.wait_for_url(site.url + "/")
    screen.link("One device").click()
    screen.phase("waiting")
    assert sql(site, "SELECT 1 FROM games_replay UNION SELECT 1 FROM games_storedtable") == []


def test_after_forgetting_back_shows_no_history_and_the_language_is_the_browsers_again(visit):
    screen = visit("/local/").lay_out(LAST_TWO)
    play_out(screen.ready().phase("playing"))
    expect(screen.link("See the replay")).to_be_visible()
    screen.button("Menu").click()
    screen.button("Русский").click()
    expect(screen.button(in_russian("Menu"))).to_be_visible()
    screen.until("navigator.serviceWorker.controller?.scriptURL.endsWith('language=ru')")
    screen.installed().button(in_russian("Menu")).click()
    screen.link(in_russian("Your rounds")).click()
    expect(screen.page.locator(".list > a")).to_have_count(1)
    screen.link(in_russian("Play")).click()
    for name in (in_russian("Menu"), in_russian("Forget this browser"), in_russian("Yes, forget it")):
        screen.button(name).click()
    expect(screen.button("Menu")).to_be_visible()
    screen.page.go_back()
    expect(screen.page.get_by_text("Finish a round, and its replay will be here.")).to_be_visible()


def test_a_save_of_a_thousand_moves_opens_and_is_uploaded(visit):
    start = position(STUCK_HANDS, "2C 3C", reserves=("8C AC", "KC"))
    # Each refill puts the one card that would help at the bottom of the longer reserve.
    dealer, table = Dealer(lambda cards: tuple(sorted(cards, key="8C".__ne__)), 0), playing(start, Mode.LOCAL)
    for flips in range(MOST_MOVES):
        table = apply(table, 0, Flip(1, flips), flips, dealer)
    screen = visit("/local/").phase("waiting")
    screen.page.evaluate("(save) => localStorage.setItem('speed.save.local', save)", encode(save_of(table)).decode())
    screen.page.evaluate("localStorage.setItem('speed.unsent.local', true)")
    screen.page.reload()
    screen.phase("paused").until("!localStorage['speed.unsent.local']")
    assert screen.page.request.get(screen.page.url.replace("local", "saves/local")).json()["record"] == table.record


def test_a_first_visit_can_be_installed_opens_no_socket_and_nothing_shifts(visit):
    watch = """window.shift = 0; window.WebSocket = () => { throw new Error("a socket"); };
    new PerformanceObserver((list) => { for (const { value } of list.getEntries()) shift += value; })
      .observe({ type: "layout-shift", buffered: true });"""
    screen = visit("/", script=watch, locale="ru").installed().still()
    session = screen.page.context.new_cdp_session(screen.page)
    errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    assert screen.page.evaluate("shift") < 0.02
