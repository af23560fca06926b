"""One player, two devices."""

import re
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.test import Client

from games.codes import digest
from games.devices import linking
from games.models import Best, DailyFinish, DeviceLink, Player, Replay, Seat, clock
from games.rooms.opening import open_room
from tests.clients import Game, Person, make_moves, sql
from tests.harness.servers import Site, wait_for
from tests.parties.test_parties import gather
from tests.replays.test_replays import WIN, kept

KEYS = "a" * 43, "b" * 43


def link_of(person):
    return re.search(r'value="http://[^/]+(/link/\w+/)"', person.post("/link/").text)[1]


@pytest.fixture
def histories(db):
    for number, player in enumerate(map(digest, KEYS)):
        kept(str(number), WIN, first_player=player)
        open_room(player)
        for figure, score in (("time", 100 + number), ("reaction", 100 - number)):
            Best.objects.create(player=player, kind="easy", figure=figure, score=score, set_at=clock.now())
        DailyFinish.objects.bulk_create(DailyFinish(player=player, day=f"2020-01-0{number + day}") for day in (1, 2))


def owners():
    rows = (
        Replay.objects.values_list("first_player"),
        *(each.objects.values_list("player") for each in (Seat, Best, DailyFinish)),
    )
    return {player for each in rows for (player,) in each}


def test_everything_of_both_survives_and_the_link_works_once(histories):
    token = linking.offer(KEYS[0])
    assert KEYS[0].encode() not in bytes(DeviceLink.objects.get().sealed_key)
    assert [linking.accept(token, digest(key)) for key in (KEYS[1], KEYS[1], "another")] == [KEYS[0], KEYS[0], None]
    assert (owners(), Replay.objects.count(), Seat.objects.count()) == ({digest(KEYS[0])}, 2, 2)
    assert dict(Best.objects.values_list("figure", "score")) == {"time": 100, "reaction": 99}
    assert DailyFinish.objects.count() == 3


def test_a_failure_half_way_changes_nothing(histories, monkeypatch):
    token = linking.offer(KEYS[0])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(linking, "_move_player", lambda *_: 1 / 0)
        linking.accept(token, digest(KEYS[1]))
    assert (len(owners()), Best.objects.count(), Player.objects.count()) == (2, 4, 0)
    assert linking.accept(token, digest(KEYS[1])) == KEYS[0]


def test_opening_it_changes_nothing_and_it_expires(histories):
    path = f"/link/{linking.offer(KEYS[0])}/"
    page = Client().get(path)
    assert ("Link this device" in page.text, len(owners()), page.cookies["speed_key"].value in KEYS) == (True, 2, False)
    DeviceLink.objects.update(expires_at=clock.now())
    assert Client().get(path).status_code == 404


def test_two_devices_in_one_room_and_one_party_keep_both_places(sites):
    game = Game(sites)
    first, second = game.people
    _, party, _ = gather(sites, 0)
    for person in game.people:
        person.post(f"{party}join/", name="Me")
    make_moves(game.sockets, 3)
    assert second.post(link_of(first)).headers["Location"] == "/rounds/"
    assert second.http.cookies["speed_key"] == first.http.cookies["speed_key"]
    assert [game.rejoin(seat).state["seat"] for seat in (0, 1)] == [0, 1]
    assert len({re.search(r'data-me="(\d+)"', person.get(party).text)[1] for person in game.people}) == 2
    assert second.post(link_of(Person(sites[0]))).status_code == 409
    assert first.post("/forget/", scope="ask").status_code == 409
    assert first.post("/forget/", scope="everything").status_code == 204
    assert sql(sites[0], "SELECT 1 FROM games_seat WHERE room_id = ?", game.code) == []
    assert sql(sites[0], "SELECT 1 FROM games_member WHERE party_id = ?", party.split("/")[2]) == []


def test_a_server_that_is_killed_half_way_changes_nothing_and_the_link_still_works(keep, postgres):
    site = keep(Site(DATABASE_URL=postgres.new_database()))
    first, second = Game((site, site)).people
    second.open_room()
    link, seats = link_of(first), "SELECT player, count(*) FROM games_seat GROUP BY player ORDER BY player"
    before = sql(site, seats)
    with psycopg.connect(site.env["DATABASE_URL"]) as db, ThreadPoolExecutor() as threads:
        db.execute("LOCK games_dailyfinish IN SHARE MODE")  # The seats are moved before the streaks.
        answer = threads.submit(second.post, link)
        wait_for(lambda: sql(site, "SELECT 1 FROM pg_locks WHERE NOT granted"), "the linking to be half done")
        site.kill()
        assert answer.exception()
    site.start()
    assert sql(site, seats) == before
    assert second.post(link).headers["Location"] == "/rounds/"
    assert sql(site, "SELECT count(*) FROM games_seat WHERE player = ?", digest(first.http.cookies["speed_key"])) == [
        (2,)
    ]
