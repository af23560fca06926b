import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import InvalidStatus

from tests.clients import Game, Person, Socket, cards_of, sql
from tests.harness.servers import wait_for
from tests.positions import play


def test_guests_arrive_at_once_and_one_is_seated(sites):
    path = Person(sites[0]).open_room()
    guests = [Person(sites[number % 2]) for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        seats = [socket.state["seat"] for socket in pool.map(lambda guest: guest.sit(path), guests)]
    assert (seats.count(1), seats.count(None)) == (1, 5)


def test_a_link_preview_takes_no_seat(sites):
    path = Person(sites[0]).open_room()
    assert re.fullmatch(r"/r/[a-z2-7]{16}/", path)
    assert Person(sites[0]).get(path).ok
    assert Person(sites[1]).sit(path).state["seat"] == 1


def test_a_watcher_sees_neither_hand_and_may_do_nothing(sites):
    game = Game(sites)
    watcher = Person(sites[0]).sit(game.path)
    assert [player["hand"] for player in watcher.state["players"]] == [["??"] * 5] * 2
    for command in ("ready", "pause", "keep_deal", "free_seat", play("7H"), {"type": "new_deal", "round": 1}):
        assert watcher.ask(command)["reason"] == "not_allowed"
    game.sockets[1].ask("pause")
    watcher.until(phase="paused")


def test_a_drop_pauses_and_the_same_browser_returns_to_its_seat(sites):
    game = Game(sites)
    first, second = game
    elsewhere = game.people[1].sit(game.people[1].open_room())
    second.close()
    assert not first.until(phase="paused")["players"][1]["connected"]
    assert cards_of(game.rejoin(1).state) == cards_of(second.state)
    first.until(lambda state: state["players"][1]["connected"])
    assert elsewhere.ask("ping")["type"] == "pong"


def test_a_second_tab_takes_over_and_the_old_ones_closing_changes_nothing(sites):
    game = Game(sites)
    old, other = game
    new = game.rejoin(0, sites[1])
    assert (new.state["seat"], new.state["phase"]) == (0, "paused")
    assert old.closed_with() == 4409
    count = "SELECT count(*) FROM games_connection WHERE table_id = ?"
    wait_for(lambda: sql(sites[0], count, game.code) == [(2,)], "the old tab to be seen out")
    assert new.ask("ready")["players"][0]["connected"]
    assert other.ask("ready")["phase"] == "playing"


def test_only_a_hash_of_the_key_is_stored(site):
    game = Game((site, site))
    game.people[0].sit("/local/")
    files = b"".join(path.read_bytes() for path in (site.folder / "data").glob("speed.sqlite3*"))
    assert game.code.encode() in files
    assert game.people[0].http.cookies["speed_key"].encode() not in files


def test_a_socket_is_closed_with_the_reason(site):
    assert Socket(site.url, "/local/", {}).closed_with() == 4401
    assert Person(site).connect("/r/aaaaaaaaaaaaaaaa/").closed_with() == 4404
    assert Person(site).connect("/daily/2999-01-01/").closed_with() == 4404


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "http://127.0.0.1:1", "null", None])
def test_a_foreign_origin_is_refused_at_the_handshake(site, origin):
    with pytest.raises(InvalidStatus, match=r"HTTP 40[03]"):
        Person(site).connect("/local/", origin=origin)


def test_the_maker_frees_a_seat_and_a_watcher_takes_it(sites):
    maker, messenger, browser = Person(sites[0]), Person(sites[1]), Person(sites[1])
    path = maker.open_room()
    host, first = maker.sit(path), messenger.sit(path)
    watcher = browser.sit(path)
    assert host.ask("free_seat")["reason"] == "not_allowed"
    first.close()
    host.until(guest="freeable")
    host.ask("free_seat")
    watcher.until(guest="free")
    assert browser.sit(path + "?watch=1").state["seat"] is None
    seated = browser.sit(path)
    assert cards_of(seated.state) == cards_of(first.state)
    assert messenger.sit(path).state["seat"] is None
