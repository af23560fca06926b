"""Forgetting a player, or one of their devices."""

import pytest

from games.codes import digest
from games.devices.forgetting import forget
from games.models import Replay
from tests.clients import Game, Person, make_moves, sql
from tests.harness.servers import Site, wait_for
from tests.positions import LAST_TWO
from tests.solo.uploads import FINISHED, upload

from .people import link, rounds_listed, unlink_buttons


def everything_in(site):
    tables = sql(site, "SELECT name FROM sqlite_master WHERE name LIKE 'games%' AND type = 'table'")
    return str([sql(site, f"SELECT * FROM {table}") for (table,) in tables])


def test_forgetting_leaves_nothing_of_any_of_the_players_devices_and_all_of_their_friend(keep):
    site = keep(Site(SPEED_RATE_LIMITS="on"))
    for seat in (0, 1):
        game, phone = Game((site, site), LAST_TWO), Person(site)
        make_moves(game.sockets)
        gone, friend = game.people[seat], game.people[1 - seat]
        upload(phone, FINISHED)
        link(phone, gone)
        upload(gone, FINISHED)
        gone.get("/rounds/")
        gone.open_room()
        gone.post("/name/", name="Forget me")
        gone.post(gone.post("/parties/").headers["Location"] + "join/", name="Forget me")
        gone.post("/language/", language="ru")
        traces = ["Forget me", *(digest(each.http.cookies["speed_key"])[:16] for each in (gone, phone))]
        assert gone.post("/forget/", scope="ask").status_code == 409
        assert gone.post("/forget/").status_code == 204
        assert list(gone.http.cookies) == []
        wait_for(lambda traces=traces: not any(trace in everything_in(site) for trace in traces), "all to be gone")
        assert rounds_listed(friend) == [game.sockets[1 - seat].state["replay"]]
        assert ("Fastest win" in friend.get("/rounds/").text) == (game.sockets[1 - seat].state["winner"] == 1 - seat)
        assert friend.sit(game.path).state["seat"] == 1 - seat


@pytest.mark.parametrize("forgetter", [0, 1])
def test_the_other_device_uploads_nothing_until_it_has_emptied_its_storage(sites, forgetter):
    devices = [Person(site) for site in sites]
    other = devices[1 - forgetter]
    link(*devices)
    upload(other, FINISHED)
    devices[forgetter].post("/forget/", scope="everything")
    refused = upload(other, FINISHED)
    assert (refused.status_code, refused.json()["reason"]) == (410, "forgotten")
    assert "Speed-Forgotten" in other.get("/news/").headers
    assert (rounds_listed(other), unlink_buttons(other), other.get("/saves/computer/").status_code) == ([], [], 204)
    assert other.post("/forget/done/").status_code == 204
    assert "Speed-Forgotten" not in other.get("/news/").headers
    assert [upload(other, FINISHED).json()["replay"]] == rounds_listed(other)


@pytest.mark.parametrize("forgetter", [0, 1])
def test_only_this_device_leaves_its_rounds_and_seats_to_the_other(site, forgetter):
    devices = [Person(site), Person(site)]
    gone, stays = devices[forgetter], devices[1 - forgetter]
    key = gone.http.cookies["speed_key"]
    replay, room = upload(gone, FINISHED).json()["replay"], gone.open_room()
    link(*devices)
    assert gone.post("/forget/", scope="device").status_code == 204
    assert (rounds_listed(stays), unlink_buttons(stays), stays.sit(room).state["seat"]) == ([replay], [], 0)
    assert "Speed-Forgotten" not in stays.get("/news/").headers
    with_old_key = Person(site, key=key)
    assert (rounds_listed(with_old_key), with_old_key.get("/saves/computer/").status_code) == ([], 204)
    assert stays.post("/forget/", scope="ask").status_code == 204


def test_a_scope_that_is_misspelt_deletes_nothing(site):
    person = Person(site)
    replay = upload(person, FINISHED).json()["replay"]
    assert person.post("/forget/", scope="devise").status_code == 400
    assert rounds_listed(person) == [replay]


@pytest.mark.slow
def test_ten_thousand_rounds_are_forgotten_in_a_few_large_steps(db, django_assert_max_num_queries):
    Replay.objects.bulk_create(Replay(id=str(n), format=2, first_player="me") for n in range(10_000))
    with django_assert_max_num_queries(600):
        forget("me")
    assert not Replay.objects.exists()
