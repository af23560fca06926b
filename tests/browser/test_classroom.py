"""A class, as it really behaves, and the screen at the front of its room."""

import re

from playwright.sync_api import expect

from tests.clients import Person, sql
from tests.harness.link import PoorLink
from tests.harness.servers import Redis, Site, wait_for

from .screen import play_until
from .test_party import Wanderer, hosted_party

PROJECTOR = (1920, 1080)
FITS = """() => [...document.querySelectorAll("bdi")].every((name) => {
  const { bottom, right } = name.getBoundingClientRect();
  const whole = name.scrollWidth <= name.clientWidth;
  return whole && bottom <= innerHeight && right <= innerWidth && parseFloat(getComputedStyle(name).fontSize) >= 18;
}) && document.documentElement.scrollHeight <= innerHeight"""


def joined(site, path, name):
    person = Person(site)
    assert person.post(f"{path}join/", name=name).status_code == 302
    return person


def big_screen(visit, host, at, **options):
    return visit(host.page.locator("[data-offer=screen]").get_attribute("href"), at, PROJECTOR, **options)


def test_every_name_fits_the_big_screen_from_the_lobby_to_the_podium(visit, keep, playing, picture):
    site = keep(Site(SPEED_PATIENCE_MS="30000"))
    link = keep(PoorLink(site.port))
    host = hosted_party(visit, link, locale="ru")
    path, screen = host.path, big_screen(visit, host, link)
    names = ["Александра Константинова", "Bo", "Merry Hedgehog", "Wolfeschlegelsteinhausen", 'Щ"𝔐']
    people = []

    def check(part):
        expect(screen.page.locator(f".{part} :is(li, span) > bdi")).to_have_count(len(people), timeout=60_000)
        expect(screen.page.locator("progress").first).to_be_visible(visible=part == "races")
        picture(screen, f"big-screen-{part}-{len(people)}")
        assert screen.page.evaluate(FITS), (part, len(people))
        assert screen.page.locator(".screen :is(form, input, button)").count() == 0

    for count in (12, 32, 64):
        people += [joined(site, path, names[number % 5]) for number in range(len(people), count)]
        check("lobby")
    expect(host.page.locator("[data-member]")).to_have_count(64)
    running = playing(people, path, 0.05)
    host.page.click("#start")
    check("races")
    link.cut()
    expect(host.page.locator(".match:not(.live)").nth(3)).to_be_attached(timeout=120_000)
    host.page.click("[data-offer=end]")
    check("places")
    expect(host.page.locator("[data-champion]")).to_have_text(screen.page.locator("[data-champion]").inner_text())
    expect(screen.page.locator(".podium")).to_have_count(3)
    for each in running:
        each.result(30)


def test_a_class_of_thirty_of_whom_a_third_misbehave(visit, keep, postgres, playing, picture):
    language, workers = "ru", 2
    shared = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": keep(Redis()).url}
    sites = [keep(Site(SPEED_PATIENCE_MS="30000", **shared)) for _ in range(workers)]
    host = hosted_party(visit, sites[0], locale=language)
    code = host.page.locator("[data-join-code]").inner_text()
    path, screen = host.path, big_screen(visit, host, sites[-1], locale=language)
    pages = [
        visit("/join/", sites[number % workers], (320, 640), locale=language, reduced_motion="reduce")
        for number in range(3)
    ]
    for page in pages:
        page.page.get_by_role("textbox").fill(f"{code[:3]} {code[3:]}")
        page.page.keyboard.press("Enter")
        page.page.locator(".join .primary").click()
        expect(page.page.locator("[data-me]")).to_be_visible()
    picture(pages[0], f"member-{language}")
    good = [joined(sites[number % workers], path, f"Pupil {number}") for number in range(19)]
    absent = [joined(sites[0], path, f"Absent {number}") for number in range(5)]
    leaver, rude = (joined(sites[0], path, name) for name in ("Leaver", "Rude word"))
    running = playing([*good, rude], path, 0.1)
    leaver.post(f"{path}leave/")
    pages[0].page.locator(".you a[href$='computer/']").click()
    pages[1].page.goto(f"{sites[0].url}/rounds/")
    host.page.locator("li", has_text="Rude word").locator("[hx-post$='remove/']").click()
    expect(screen.page.locator(".lobby")).not_to_contain_text("Rude")
    expect(screen.page.locator(".lobby .away")).to_have_count(len(absent))
    picture(host, f"host-{language}")
    host.page.locator("[formaction$='start/']").click()
    pages[1].page.locator("#party-call .primary").click()
    running += playing([joined(sites[-1], path, "Latecomer"), absent[0]], path, 0.1)
    champion = screen.page.locator("[data-champion]")
    play_until([Wanderer(page) for page in pages], champion.count, 300)
    assert not re.match("Absent|Late", champion.inner_text())
    paired = "SELECT DISTINCT name FROM games_member m JOIN games_match ON m.id IN (first_id, second_id)"
    names = {name for (name,) in sql(sites[0], paired)}
    assert (len(names), {"Absent 0", "Latecomer"} <= names) == (19 + 3 + 2, True)
    unplayed = "SELECT stage, how FROM games_match JOIN games_result ON match_id = id AND NOT played"
    assert sql(sites[0], unplayed) == []
    for page in pages:
        wait_for(lambda page=page: page.page.wait_for_timeout(50) or page.path == path, "the way back")
        expect(page.page.locator("[data-champion]")).to_have_text(champion.inner_text())
        assert page.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    picture(pages[0], f"member-end-{language}")
    for each in running:
        each.result(30)
