import re

from playwright.sync_api import expect

from tests.clients import Person, sql
from tests.harness.link import PoorLink
from tests.harness.servers import Site

from .screen import DESKTOP, play_until


def test_five_play_a_party_without_hunting_for_a_link(visit, keep):
    site = keep(Site(SPEED_PATIENCE_MS="25000"))
    host = visit("/", site, DESKTOP)
    host.button("Start a party").click()
    expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
    expect(host.button("Start")).to_be_disabled()
    people = [visit(host.path, site, reduced_motion="reduce") for _ in range(5)]
    for person, name in zip(people, ["Аня", "аня", "<b>Bo</b>", "李", None], strict=True):
        if name:
            person.page.get_by_label("Your name").fill(name)
        person.button("Join").click()
        expect(person.page.get_by_text("You are in")).to_be_visible()
    expect(host.page.locator(".people")).to_contain_text(re.compile("Аня.*аня 2.*<b>Bo</b>.*李", re.DOTALL))
    host.button("Start").click()
    expect(host.page.locator(".match.live b")).to_have_text(["20"] * 4)
    assert "data-card" not in host.page.content()
    [resting] = [
        each
        for each in people
        if each.page.wait_for_selector(".table, .you:has-text('sit this')").get_attribute("data-me")
    ]
    resting.link("Play the computer").click()
    expect(next(each for each in people if each is not resting).page.locator(".who.top strong")).not_to_have_text(
        "Opponent"
    )
    champion = host.page.locator("[data-champion]")
    wanderers = [Wanderer(each) for each in people]
    spare_the_unbeaten(site, wanderers)
    play_until(wanderers, champion.count, 240)
    for person in people:
        expect(person.page.locator("[data-champion]")).to_have_text(champion.inner_text())
    expect(host.page.locator(".people li")).to_have_count(5)
    expect(host.page.locator(".replays a")).to_have_count(12)
    host.button("Play again").click()
    expect(host.page.get_by_role("heading", level=1)).to_have_text("Stage 1")


def spare_the_unbeaten(site, wanderers):
    """The one beaten player in the second stage resigns, since an upset there would end the party a stage early."""
    second_stage = "SELECT first_id, second_id, room FROM games_match WHERE stage = 2 AND second_id IS NOT NULL"
    play_until(wanderers, lambda: sql(site, second_stage))
    results = "SELECT first_id, second_id, winner FROM games_match JOIN games_result ON match_id = id WHERE stage = 1"
    beaten = {pair[1 - winner] for *pair, winner in sql(site, results)}
    [(member, room)] = [(each, room) for *pair, room in sql(site, second_stage) for each in pair if each in beaten]
    screen = wanderers[sql(site, "SELECT id FROM games_member ORDER BY id").index((member,))].screen
    screen.page.wait_for_url(f"**/r/{room}/")
    play_until(wanderers, screen.page.locator("[data-phase=playing]").count)
    screen.button("Pause").click()
    screen.button("Resign").click()
    screen.page.get_by_role("dialog").get_by_role("button", name="Resign").click()


class Wanderer:
    """Plays whatever match the page has been taken to."""

    def __init__(self, screen):
        self.screen, self.look = screen, lambda: screen.path

    def move(self):
        """Says whether it tried a move."""
        try:
            if self.screen.path.startswith("/r/"):
                if self.screen.move():
                    return True
                self.screen.page.evaluate(
                    "document.querySelector('[data-do=ready][aria-pressed=false]:not([hidden])')?.click()"
                )
        except Exception as error:
            if not re.search("context was destroyed|navigat|dataset", str(error)):
                raise
        return False


def test_the_largest_party_reaches_its_champion_on_a_russian_screen_through_a_reconnect(visit, keep, playing):
    site = keep(Site(SPEED_PATIENCE_MS="15000"))
    link = keep(PoorLink(site.port))
    host = visit("/", link, DESKTOP, locale="ru")
    host.button("Устроить турнир").click()
    host.page.wait_for_url("**/p/*/")
    people = [Person(site) for _ in range(64)]
    for number, person in enumerate(people):
        person.post(f"{host.path}join/", name=f"{number:02}" + ('Щ"𝔐' * 8)[:22])
    expect(host.page.locator("[data-member]")).to_have_count(64)
    running = playing(people, host.path)
    host.button("Начать").click()
    expect(host.page.get_by_role("heading", level=1)).to_have_text(re.compile("Тур [3-6]"), timeout=120_000)
    link.cut()
    expect(host.page.locator("[data-champion]")).to_contain_text("Щ", timeout=150_000)
    expect(host.page.locator(".match")).to_have_count(6 * 32)
    for each in running:
        each.result(30)
