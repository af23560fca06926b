"""Linked devices, and the notices about one's rooms, in a browser."""

import pytest
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Person, start
from tests.harness.servers import wait_for
from tests.positions import LAST_TWO

from .screen import DESKTOP, play_out

SMALLEST = (320, 568)


def link(maker, joiner):
    maker.page.goto(maker.page.url.removesuffix(maker.path) + "/rounds/")
    maker.button("Link another device").click()
    joiner.page.goto(maker.page.get_by_role("textbox", name="Link").input_value())
    joiner.button("Link this device").click()
    expect(joiner.button("Unlink")).to_have_count(2)


def test_back_does_not_make_another_link_and_a_device_can_be_unlinked(visit, site, picture):
    laptop, phone = visit("/rounds/", size=DESKTOP), visit(size=SMALLEST)
    laptop.button("Link another device").click()
    field = laptop.page.get_by_role("textbox", name="Link")
    address, posts = field.input_value(), []
    laptop.page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    laptop.page.goto(site.url + "/rules/")
    laptop.page.go_back()
    expect(field).to_have_value(address)
    assert posts == []
    picture(laptop, "link-offered")
    phone.page.goto(address)
    picture(phone, "link-asked")
    phone.button("Link this device").click()
    expect(phone.button("Unlink")).to_have_count(2)
    phone.page.go_back()
    expect(phone.page.get_by_text("Last seen")).to_be_visible()
    picture(phone, "linked")
    phone.button("Unlink").last.click()
    expect(phone.page.get_by_text("This device is not linked to any other.")).to_be_visible()


@pytest.mark.parametrize("hears_by", ["opening the site", "an upload"])
def test_after_forgetting_the_other_device_empties_itself_and_nothing_comes_back(visit, site, hears_by):
    forgets, other = visit(), visit()
    link(forgets, other)
    other.page.goto(site.url)
    play_out(other.lay_out(LAST_TWO, Mode.COMPUTER).ready())
    expect(other.link("See the replay")).to_be_visible()
    record = other.saved()["record"]
    forgets.page.goto(site.url)
    forgets.in_menu("Forget this browser").button("Yes, forget it").click()
    with forgets.page.expect_navigation():
        forgets.button("Everything").click()
    if hears_by == "an upload":
        other.page.evaluate("localStorage['speed.unsent.computer'] = true; dispatchEvent(new Event('pagehide'))")
    else:
        other.page.reload()
    other.phase("waiting")
    assert other.saved()["record"] != record
    other.in_menu("Hard")
    other.page.goto(site.url + "/rounds/")
    expect(other.page.get_by_text("Finish a round, and its replay will be here.")).to_be_visible()


def test_a_forgotten_device_leaves_the_room_that_it_has_open_and_takes_no_seat(visit, site):
    forgets, other, friend = visit(), visit(), Person(site)
    link(forgets, other)
    path = friend.open_room()
    socket = friend.sit(path)
    with other.page.expect_response("**/news/**"):
        other.page.goto(site.url + path)
    seated = socket.until(lambda state: state["players"][1]["connected"])["seq"]
    forgets.page.goto(site.url)
    forgets.in_menu("Forget this browser").button("Yes, forget it").click()
    forgets.button("Everything").click()
    other.page.wait_for_url(site.url + "/")
    assert socket.ask("ready")["seq"] > seated
    assert socket.state["players"][1]["vacant"]


@pytest.mark.parametrize("size", [SMALLEST, DESKTOP])
def test_a_friend_in_a_new_browser_calls_the_absent_maker_after_a_round(visit, site, size, picture):
    maker, yesterday = visit(size=size), Person(site)
    maker.button("Invite").click()
    maker.button("Play with a friend").click()
    wait_for(lambda: maker.path.startswith("/r/") or maker.page.wait_for_timeout(20), "the room")
    path = maker.phase("waiting").path
    socket = yesterday.sit(path)
    maker.ready()
    start(socket)
    socket.ask({"type": "resign", "round": 1})
    socket.close()
    maker.page.goto(site.url + "/rules/")
    friend = visit(path, size=size)
    friend.button("Ask for the seat").click()
    expect(friend.page.get_by_text("Neither player is here")).to_be_visible()
    picture(friend, f"calling-{size[0]}")
    expect(maker.link("Go to the room")).to_be_visible()
    picture(maker, f"called-{size[0]}")
    maker.link("Go to the room").click()
    expect(friend.page.get_by_text("The player at the table will decide")).to_be_visible()
    expect(maker.button("Let them in")).to_be_visible()
    picture(maker, f"deciding-{size[0]}")
    maker.button("Let them in").click()
    expect(friend.button("Ask for the seat")).to_be_hidden()
    expect(maker.page.locator(".who.top")).to_have_attribute("data-presence", "here")
    expect(friend.result).to_contain_text("played before you took it")


def test_removing_another_room_from_the_list_leaves_me_in_mine_and_updates_keep_the_focus(visit, site, picture):
    me, paths = visit(), []
    for _ in range(2):
        me.page.goto(site.url)
        me.button("Invite").click()
        with me.page.expect_navigation():
            me.button("Play with a friend").click()
        paths.append(me.path)
    me.phase("waiting").button("Invite").click()
    remove = me.page.locator(f'dialog .own-room:has([href="{paths[0]}"]) button')
    remove.focus()
    friend = Person(site).sit(paths[0])
    expect(me.page.locator("dialog").get_by_text("Your friend is there now")).to_be_visible()
    expect(remove).to_be_focused()
    picture(me, "rooms")
    me.page.once("dialog", lambda question: question.accept())
    remove.click()
    expect(me.page.locator("dialog .own-room")).to_have_count(1)
    assert me.path == paths[1]
    friend.until(lambda state: "vacant" in state["players"][0])
