"""Pages that were open, or kept for offline use, when the site was upgraded."""

import pytest
from playwright.sync_api import expect

from tests.clients import Person
from tests.harness.link import PoorLink
from tests.harness.releases import LATEST_RELEASE, RELEASES
from tests.harness.servers import SPEEDSITE, Site
from tests.positions import LAST_TWO

from .screen import DESKTOP, Screen, play_out, play_until

FIRST_RELEASE = RELEASES["tables in format 1"]
FAILED_REQUESTS = r"^htmx:|^\[object Event"  # htmx logs each request that a stopped site does not answer.
RELEASE = "document.documentElement.dataset.release"
UPDATE = "navigator.serviceWorker.ready.then((registration) => registration.update()).then(() => 0, () => 0)"


def upgrade(site, program=SPEEDSITE):
    site.stop()
    site.install(program)
    site.start()
    return Person(site).get("/robots.txt").headers["Speed-Release"]


def tab_beside(screen, address):
    tab = Screen(screen.page.context.new_page())
    tab.page.goto(address)
    return tab


def reaches(screen, release):
    expect(screen.page.locator("html")).to_have_attribute("data-release", release, timeout=45_000)
    return screen


def with_a_move_made(screen):
    before = screen.look()["centre"]
    play_until([screen], lambda: screen.look()["centre"] != before)
    return screen


@pytest.mark.parametrize("commit", RELEASES.values(), ids=RELEASES)
def test_the_open_pages_of_each_release_move_to_this_one_with_their_games(visit, keep, release, commit):
    site = keep(Site(program=release(commit)))
    solo = visit("/local/", site, DESKTOP).provokes(FAILED_REQUESTS).installed()
    cards = with_a_move_made(solo.ready().phase("playing")).still().cards()
    solo.page.keyboard.press("Escape")
    solo.phase("paused")
    friend = Person(site)
    path = friend.open_room()
    friend.sit(path).ask("ready")
    room = tab_beside(solo, site.url + path).ready().phase("playing")
    dealt = room.still().cards()
    parties = [] if commit == FIRST_RELEASE else [Person(site).post("/parties/").headers["Location"]]
    party_pages = [tab_beside(solo, site.url + party) for party in parties]

    new = upgrade(site)
    if commit == FIRST_RELEASE:
        # It has no notion of releases, and plays on through the protocol until it next asks for anything.
        solo.button("Invite").click()
    for page in (room, *party_pages):
        reaches(page, new)
    friend.sit(path).ask("ready")
    assert room.phase("paused").ready().phase("playing").still().cards() == dealt

    solo.until(f"caches.keys().then((names) => names.join() === 'speed-{new}')")
    site.stop()
    solo.page.reload()
    assert reaches(solo, new).phase("paused").ready().phase("playing").still().cards() == cards
    site.start()


def test_a_kept_page_of_the_last_release_finishes_its_round_first_and_uploads_it(visit, keep, released):
    site = keep(Site(program=released))
    screen = visit("/local/", site).provokes(FAILED_REQUESTS).installed().lay_out(LAST_TWO)
    site.stop()
    screen.page.reload()
    old = screen.ready().phase("playing").page.evaluate(RELEASE)
    new = upgrade(site)
    screen.until(f"caches.keys().then((names) => names.join() === 'speed-{new}')")
    play_out(screen)
    assert screen.page.evaluate(RELEASE) == old
    screen.button("Rematch").click()
    reaches(screen, new).phase("waiting").until(
        "fetch('/rounds/').then((page) => page.text()).then((text) => /\\/replay\\//.test(text))"
    )


def test_with_no_service_worker_a_room_of_the_last_release_reloads_and_a_solo_round_is_left_alone(visit, keep, release):
    site = keep(Site(program=release(LATEST_RELEASE)))
    solo = (
        visit("/local/", site, service_workers="block")
        .provokes(FAILED_REQUESTS)
        .lay_out(LAST_TWO)
        .ready()
        .phase("playing")
    )
    old = solo.page.evaluate(RELEASE)
    room = tab_beside(solo, site.url + Person(site).open_room()).phase("waiting")
    room.until("'htmx' in window")
    new = upgrade(site)
    reaches(room, new).phase("waiting")
    with solo.page.expect_response("**/news/*solo*"):
        solo.page.evaluate("htmx.trigger('#news', 'refresh')")
    play_out(solo)
    assert solo.page.evaluate(RELEASE) == old
    solo.link("See the replay").click()
    reaches(solo, new).phase("finished")


def test_the_next_release_comes_between_rounds_and_one_that_fails_leaves_this_one(visit, keep, next_release):
    site = keep(Site())
    link = keep(PoorLink(site.port))
    screen = visit("/local/", link).provokes(FAILED_REQUESTS).installed().lay_out(LAST_TWO).ready().phase("playing")
    old = screen.page.evaluate(RELEASE)
    link.breaks_at = b"/static/css/play."
    new = upgrade(site, next_release)
    screen.page.evaluate(UPDATE)
    screen.until("navigator.serviceWorker.ready.then((registration) => !registration.installing)")
    screen.page.reload()
    assert screen.phase("paused").ready().phase("playing").page.evaluate(RELEASE) == old
    assert screen.page.evaluate("caches.keys()") == [f"speed-{old}"]
    link.breaks_at = None
    screen.page.evaluate(UPDATE)
    screen.until(f"caches.has('speed-{old}').then((has) => !has)")
    play_out(screen)
    assert screen.page.evaluate(RELEASE) == old
    screen.button("Rematch").click()
    reaches(screen, new)
    link.refusing = True
    link.cut()
    screen.phase("waiting").page.reload()
    reaches(screen, new).phase("waiting")
