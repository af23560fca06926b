"""A party's pages, used as people use them."""

import re

import pytest
from playwright.sync_api import expect

from games.parties.outlook import Offer
from tests.clients import Person, sql
from tests.harness.servers import Site, wait_for

from .screen import DESKTOP, HIDE, Screen, play_until

NARROW = (320, 568)
# After closeSockets(code), the open socket and each new one end with that code, having brought nothing.
CLOSES_SOCKETS = """window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    window.closeSockets = (code) => { window.closesWith = code; this.fail(); };
    if (window.closesWith) queueMicrotask(() => this.fail());
  }
  fail() {
    this.dispatchEvent(new CloseEvent("close", { code: window.closesWith }));
    this.onclose = null;
    this.close();
  }
};"""
COUNTS_WAKE_LOCKS = """window.locks = new Set();
Object.defineProperty(navigator, "wakeLock", { value: { async request() {
  const lock = { released: false, async release() { locks.delete(Object.assign(lock, { released: true })); } };
  locks.add(lock);
  return lock;
} } });"""


def hosted_party(visit, site, size=DESKTOP, **options):
    """The page of its host, which agrees to every question."""
    host = visit("/", site, size, **options).phase("waiting")
    host.page.on("dialog", lambda question: question.accept())
    host.page.click(".invite")
    host.page.click("[data-do=new-party]")
    host.page.wait_for_url("**/p/*/")
    return live(host)


def live(screen):
    """Wait until the page has opened its socket on the party."""
    expect(screen.page.locator("#sockets [ws-connect*='/ws/p/']").first).to_be_attached()
    return screen


def join(screen, name):
    screen.page.get_by_label("Your name").fill(name)
    screen.button("Join").click()
    expect(screen.page.locator(".own-name")).to_be_visible()
    return screen


def test_three_play_a_party_without_hunting_for_a_link(visit, keep):
    site = keep(Site(SPEED_PATIENCE_MS="25000"))
    host = hosted_party(visit, site)
    expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
    expect(host.button("Start")).to_be_disabled()
    people = [join(visit(host.path, site, reduced_motion="reduce"), name) for name in ("Аня", "аня", "<b>李</b>")]
    expect(people[0].button("Join")).to_have_count(0)
    expect(host.page.locator(".people")).to_contain_text(re.compile("Аня.*аня 2.*<b>李</b>", re.DOTALL))
    host.button("Start").click()
    expect(host.page.locator(".match.live b")).to_have_text(["20"] * 2)
    assert "data-card" not in host.page.content()
    [resting] = [
        each
        for each in people
        if each.page.wait_for_selector(".table, .you:has-text('sit this')").get_attribute("data-me")
    ]
    resting.link("Play the computer").click()
    champion = host.page.locator("[data-champion]")
    play_until([Wanderer(each) for each in people], champion.count, 240)
    for person in people:
        expect(person.page.locator("[data-champion]")).to_have_text(champion.inner_text())
    expect(host.page.locator(".people li")).to_have_count(3)
    expect(host.page.locator(".replays a")).to_have_count(4)
    host.button("Play again").click()
    expect(host.page.get_by_role("heading", level=1)).to_have_text("Stage 1")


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


def press_everything(screen, *offers):
    """Each control on the page can be seen and pressed, at both sizes. Those are what it offers."""
    offered = screen.page.locator("[data-offer]")
    found = "(all) => [...new Set(all.map((each) => each.dataset.offer))].sort()"
    wait_for(lambda: offered.evaluate_all(found) == sorted(offers), f"the offers {offers}")
    folded = ".fault[hidden] *, details .join *"
    controls = screen.page.locator(f"#party :is(a[href], button:enabled, summary, input.text):not({folded})")
    for width, height in (NARROW, DESKTOP):
        screen.page.set_viewport_size({"width": width, "height": height})
        assert screen.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        for control in controls.all():
            control.click(trial=True)
    return set(offers)


def test_each_offered_control_can_be_seen_and_pressed_on_a_narrow_phone_and_on_a_desktop(visit, site, picture):
    host = hosted_party(visit, site)
    path, tools = host.path, ["screen", "lock", "offered_only", "delete"]
    waiting = ["practise", "leave", "correct_name"]
    others = [Person(site).come_to(path, name) for name in ("W" * 24, "Константин Константинов", "Ann")]
    others.pop().close()
    away = "UPDATE games_member SET seen_at = NULL WHERE name = 'Ann' AND party_id = ?"
    guest = live(visit(path))
    seen = press_everything(guest, "join", "claim_by_name")
    picture(guest, "party-outsider")
    guest.page.get_by_label("Type the name").fill("ann")
    wait_for(lambda: len(sql(site, "SELECT 1 FROM games_connection WHERE party_id = ?", path[3:-1])) == 4, "Ann to go")
    sql(site, away, path[3:-1])
    guest.button("Ask for my place").click()
    seen |= press_everything(host, "join", "start", "strict", "answer", *tools)
    picture(host, "party-host")
    host.page.set_viewport_size({"width": NARROW[0], "height": NARROW[1]})
    host.page.evaluate("scrollTo(0, 0)")
    expect(host.button("Let them in")).to_be_in_viewport(ratio=1)
    picture(host, "party-host-asked")
    host.button("Decline").click()
    expect(guest.page.get_by_text("The host has declined")).to_be_visible()
    seen |= press_everything(join(guest, "Ann"), "claim_first_place", *waiting)
    guest.page.get_by_text("Change name").click()
    guest.page.get_by_label("New name").fill("Anna")
    guest.button("Save").click()
    expect(guest.page.locator(".own-name")).to_have_text("Anna")
    guest.page.set_viewport_size({"width": NARROW[0], "height": NARROW[1]})
    picture(guest, "party-member")
    guest.button("Leave").click()
    seen |= press_everything(guest, "join", "join_again", "claim_by_name")
    host.button("Remove Anna").click()
    seen |= press_everything(guest, "play_elsewhere")
    host.button("Start").click()
    seen |= press_everything(host, "join", "end", *tools)
    picture(host, "party-host-stage")
    host.button("End the party").click()
    seen |= press_everything(host, "join", "start", "strict", *tools)
    expect(host.page.get_by_text("Scan this, or open")).to_be_hidden()
    expect(host.page.get_by_text("Scan this to open")).to_be_visible()
    # Nobody has to press the way to a match: the page takes it by itself.
    assert seen == set(Offer) - {Offer.GO}

    host.button("Delete the party").click()
    host.page.wait_for_url(f"{site.url}/")
    expect(guest.page.get_by_text("This party has been deleted")).to_be_visible()


def test_an_update_takes_neither_the_press_nor_the_focus_nor_half_typed_text(visit, site):
    host = hosted_party(visit, site, (390, 2000))
    path, people = host.path, host.page.locator("[data-member]")
    heard = []
    sockets = [Person(site).come_to(path, name) for name in ("Ann", "Bo")]
    host.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
    host.page.reload()
    live(host).page.get_by_label("Your name").fill("Half")
    host.page.keyboard.press("ArrowLeft")
    # The name that the form offers is taken, so the form itself is sent again.
    sockets.append(Person(site).come_to(path, host.page.get_by_label("Your name").get_attribute("value")))
    expect(people).to_have_count(3)
    host.page.keyboard.type("-")
    expect(host.page.get_by_label("Your name")).to_have_value("Hal-f")

    host.button("Remove Bo").focus()
    sockets.append(Person(site).come_to(path, "Cy"))
    expect(people).to_have_count(4)
    expect(host.button("Remove Bo")).to_be_focused()

    host.button("Remove Ann").hover()
    host.page.mouse.down()
    sockets.append(Person(site).come_to(path, "Latest"))
    wait_for(lambda: host.page.wait_for_timeout(20) or "Latest" in str(heard), "the update to arrive")
    host.page.mouse.up()
    expect(host.page.locator(".removed")).to_contain_text("Ann")
    expect(people.last).to_contain_text("Latest")


@pytest.mark.parametrize("fault", ["no answer", "a proxy's page"])
def test_a_failed_action_changes_nothing_says_so_and_can_be_tried_again(visit, site, picture, fault):
    host = hosted_party(visit, site, NARROW)
    fail = {
        "no answer": lambda route: route.abort(),
        "a proxy's page": lambda route: route.fulfill(status=502, body="<p>x"),
    }
    host.page.route("**/lock/", fail[fault], times=1)
    host.button("Lock the party").click()
    expect(host.page.get_by_role("alert")).to_contain_text("did not answer")
    picture(host, "party-failure")
    expect(host.button("Lock the party")).to_have_attribute("aria-pressed", "false")
    host.button("Try again").click()
    expect(host.button("Lock the party")).to_have_attribute("aria-pressed", "true")
    expect(host.page.get_by_role("alert")).to_have_count(0)

    host.page.get_by_label("Your name").fill("x" * 25)
    host.button("Join").click()
    expect(host.page.get_by_role("alert")).to_contain_text("up to 24")
    expect(host.page.get_by_label("Your name")).to_have_value("x" * 25)


def test_a_waiting_page_names_an_outage_and_a_block_after_a_good_connection_and_comes_back(visit, site):
    screen = join(live(visit(Person(site).post("/parties/").headers["Location"], script=CLOSES_SOCKETS)), "Ann")
    for code, said in ((4503, "cannot reach its storage"), (1006, "blocks live play")):
        screen.page.evaluate(f"closeSockets({code})")
        expect(screen.page.get_by_text(said)).to_be_visible()
        screen.page.evaluate("window.closesWith = null")
        expect(screen.page.locator("[data-connection-state]:visible")).to_have_count(0)


def test_a_match_follows_its_party_and_a_member_of_two_is_called_to_either(visit, site, picture):
    host = hosted_party(visit, site)
    path, idle = host.path, Person(site).post("/parties/").headers["Location"]
    member = join(visit(path, script=COUNTS_WAKE_LOCKS), "Rude")
    member.until("locks.size === 1")
    member.page.evaluate(HIDE % "true")
    member.until("locks.size === 0")
    member.page.evaluate(HIDE % "false")
    member.until("locks.size === 1")
    member.page.goto(site.url + idle)
    join(member, "Ann").page.goto(f"{site.url}/rounds/")
    expect(member.page.locator("#party-call")).to_contain_text("has not started")
    sockets = [Person(site).come_to(path, name) for name in ("Bo", "Cy", "Di")]
    host.button("Start").click()
    member.link("Go to your match").click()
    expect(member.phase("waiting").page.locator(".table")).to_contain_text(re.compile("Bo|Cy|Di"))
    member.until("locks.size === 1")
    expect(member.page.locator("#party-call")).to_be_hidden()

    watcher = host.another_tab()
    watcher.page.locator(".match", has_text="Rude").click()
    expect(watcher.phase("waiting").page.locator(".table")).to_contain_text("Rude")
    watcher.link("Back to the party").click(trial=True)
    host.button("Replace the name Rude").click()
    expect(watcher.page.locator(".table")).not_to_contain_text("Rude")

    host.button("End the party").click()
    expect(member.page.locator("[data-result]:visible")).to_contain_text("The host has ended the party")
    picture(member, "party-called-off")
    member.page.wait_for_url(f"**{path}")
    for socket in sockets:
        socket.close()


def test_a_host_who_plays_reaches_the_controls_and_a_second_tab_leaves_the_seat_alone(visit, site, picture):
    host = join(hosted_party(visit, site, NARROW), "Host")
    path = host.path
    sockets = [Person(site).come_to(path, name) for name in ("Bo", "Cy", "Di")]
    host.button("Start").click()
    room = host.phase("waiting").path
    seated = "SELECT 1 FROM games_connection WHERE table_id = ?"
    wait_for(lambda: sql(site, seated, room[3:-1]), "the host's seat")
    tab = Screen(host.page.context.new_page())
    tab.page.goto(site.url + path)
    live(tab).button("Lock the party").click()
    expect(tab.button("Lock the party")).to_have_attribute("aria-pressed", "true")
    expect(host.button("Ready")).to_be_visible()
    tab.page.close()

    host.link("Back to the party").click()
    expect(host.page.get_by_text("Your match has not ended yet.")).to_be_visible()
    wait_for(lambda: not sql(site, seated, room[3:-1]), "the seat to be left")
    host.page.reload()
    live(host).button("Lock the party").click()
    expect(host.button("Lock the party")).to_have_attribute("aria-pressed", "false")
    picture(host, "party-host-who-plays")
    host.link("Go to your match").click()
    assert host.phase("waiting").path == room
    for socket in sockets:
        socket.close()
