"""A friend who is far away, on a train, or in another browser."""

import signal
import time

import pytest
from playwright.sync_api import expect

from tests.clients import Person, room_at
from tests.harness.link import PoorLink
from tests.harness.servers import Site
from tests.positions import LAST_TWO, OPENING

from .screen import DESKTOP

TIMES = """
addEventListener("pointerup", () => { window.tapped = performance.now(); }, true);
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  if (text.includes('"play"')) Object.assign(window, { held: performance.now() - window.tapped,
    drawn: [...document.querySelectorAll("[data-pile] [data-card]")].map((card) => card.dataset.card) });
  return send.call(this, text);
};
window.phases = new Set();
new MutationObserver(() => phases.add(document.querySelector(".table")?.dataset.phase))
  .observe(document, { subtree: true, attributeFilter: ["data-phase"] });
"""


def friends(visit, site, far, position=OPENING):
    path = room_at(site, position)
    pair = [visit(path, at, script=TIMES).phase("waiting") for at in (site, far)]
    for screen in pair:
        screen.ready()
    return [screen.phase("playing").still() for screen in pair]


def test_the_nearer_players_move_is_seen_at_once_and_sent_later(visit, site, keep):
    near, far = friends(visit, site, keep(PoorLink(site.port, 0.25)))
    expect(near.page.locator(".who.bottom small")).to_contain_text("evened out")
    near.tap("AS")
    assert near.until("window.held") >= 200
    assert "AS" in near.page.evaluate("drawn")
    far.centre("8S AS")
    far.tap("2D")
    assert far.until("window.held !== undefined && [window.held]")[0] < near.page.evaluate("held")


def test_a_stall_pauses_a_round_between_friends_and_it_goes_on_by_itself(visit, site, keep):
    near, far = friends(visit, site, link := keep(PoorLink(site.port)))
    link.hold()
    expect(near.phase("paused").status).to_contain_text("connection has stalled")
    link.release()
    near.phase("playing")
    far.phase("playing").still().tap("7C")
    near.centre("7C KD")


def test_neither_thinking_nor_a_busy_phone_nor_a_busy_server_sets_off_the_pause(visit, keep):
    site = keep(Site())
    near, far = friends(visit, site, keep(PoorLink(site.port, 0.4)))
    time.sleep(3)  # how long each of the three lasts
    far.page.evaluate("() => { for (const end = Date.now() + 3000; Date.now() < end; ); }")
    site.children()[0].send_signal(signal.SIGSTOP)
    time.sleep(3)
    site.children()[0].send_signal(signal.SIGCONT)
    near.tap("AS")
    far.centre("8S AS")
    assert set(near.page.evaluate("[...phases]")) - {"countdown"} == {"waiting", "playing"}


@pytest.mark.parametrize("place", ["room", "party", "/stranger/", "/daily/"])
@pytest.mark.parametrize(
    ("fault", "said"),
    [({"breaks_at": b"GET /ws/"}, "This network blocks live play"), ({"drops_cookies": True}, "Speed needs cookies")],
    ids=["sockets", "cookies"],
)
def test_blocked_sockets_and_refused_cookies_are_named(visit, site, keep, place, fault, said):
    link, maker = keep(PoorLink(site.port)), Person(site)
    vars(link).update(fault)
    path = {"room": maker.open_room(), "party": maker.post("/parties/").headers["Location"]}.get(place, place)
    expect(visit(path, link).page.get_by_text(said).filter(visible=True)).to_be_visible()


def test_a_friend_in_another_browser_asks_for_the_seat_and_the_deal_is_kept(visit, site):
    host, old = friends(visit, site, site)
    old.tap("7C")
    host.centre("7C KD")
    path = old.path
    old.page.goto(f"{site.url}/rules/")
    new = visit(path)
    new.button("Ask for the seat").click()
    host.button("Decline").click()
    expect(new.page.get_by_text("Your request was declined")).to_be_visible()
    new = visit(path)
    new.button("Ask for the seat").click()
    host.button("Let them in").click()
    new.ready()
    host.ready().phase("playing").centre("7C KD")
    old.page.goto(site.url + path)
    expect(old.page.get_by_text("let another browser have your seat")).to_be_visible()


def test_a_name_is_asked_for_once_after_play_and_only_friends_see_it(visit, site):
    host, guest = friends(visit, site, site, LAST_TWO)
    host.tap("7H")
    host.tap_until_laid("6C")
    field = guest.phase("finished").result.get_by_label("Your name")
    field.fill("<b>Аня")
    field.press("Enter")
    expect(host.page.locator("#name-top")).to_contain_text("<b>Аня")
    replay = host.link("See the replay").get_attribute("href")
    shared = Person(site).get(replay)
    assert (shared.status_code, replay.startswith("/replay/"), "Аня" in shared.text) == (200, True, False)
    expect(host.result).to_contain_text("<b>Аня had")
    # The host was asked too, and gave no name.
    expect(host.result.get_by_label("Your name")).to_be_visible()
    for screen in (host, guest):
        screen.button("Rematch").click()
    host.phase("playing").in_menu("Resign")
    host.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(host.result).to_contain_text("<b>Аня wins")
    expect(host.result.get_by_label("Your name")).to_be_hidden()
    for page in ("/rounds/", "/"):
        host.page.goto(site.url + page)
        expect(host.page.locator("bdi", has_text="<b>Аня").filter(visible=True).first).to_be_visible()


def test_the_host_is_called_from_any_page_to_the_right_room_and_can_leave_it(visit, site):
    host, paths = visit("/", size=DESKTOP), []
    for _ in range(2):
        host.button("Invite").click()
        host.button("Play with a friend").click()
        paths.append(host.phase("waiting").page.wait_for_url("**/r/*/") or host.path)
        host.page.goto(site.url)
    host.page.goto(f"{site.url}/rounds/")
    friend = Person(site)
    for _ in range(2):
        socket = friend.sit(paths[0])
        expect(host.link("Go to the room")).to_have_attribute("href", paths[0])
        socket.close()
        expect(host.link("Go to the room")).to_be_hidden()
    host.page.goto(site.url)
    host.button("Invite").click()
    rooms = host.page.locator("#ways .own-room")
    expect(rooms).to_have_count(2)
    host.page.once("dialog", lambda question: question.accept())
    rooms.first.get_by_role("button").click()
    expect(rooms).to_have_count(1)


def test_a_round_with_a_stranger_is_on_the_first_page_and_the_next_stranger_follows_one_who_left(visit, keep):
    site = keep(Site())
    first, second = (visit("/stranger/", site) for _ in range(2))
    for screen in (first, second):
        screen.page.wait_for_url("**/r/*/")
        screen.ready()
    first.phase("playing").page.goto(site.url)
    first.link("Go back").click()
    first.in_menu("Resign")
    first.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    first.phase("finished").page.goto("about:blank")
    expect(second.result.locator(".primary:visible")).to_have_text("Find someone else")


@pytest.mark.parametrize("path", ["/rooms/", "/parties/", "/forget/", "/saves/", "/name/", "/language/"])
def test_every_address_that_a_person_can_land_on_leads_to_a_game(visit, path):
    expect(visit(path).page.locator("a[href='/'], a[href='/computer/']").filter(visible=True).first).to_be_visible()
