"""Looking for a stranger."""

import pytest
from django.core.cache import cache

from games.models import Connection, Room, Worker
from games.rooms import strangers
from tests.clients import Person, sql
from tests.harness.servers import wait_for


def search(person):
    socket = person.connect("/stranger/")
    assert socket.receive() == {"type": "waiting"}
    return socket


def searching(player, worker="living"):
    Worker.objects.get_or_create(id=worker)
    number = Connection.objects.count()
    return Connection.objects.create(id=f"{worker}.{number}", worker_id=worker, kind="search", player=player).id


def test_strangers_are_paired_across_processes(sites):
    people = [Person(sites[number % 2]) for number in range(6)]
    sockets = [person.connect("/stranger/") for person in people]
    assert [socket.receive() for socket in sockets] == [{"type": "waiting"}] * 6
    paths = [socket.receive()["room"] for socket in sockets]
    seats = [(path, person.sit(path).state["seat"]) for person, path in zip(people, paths, strict=True)]
    assert sorted(seats) == [(path, seat) for path in sorted(set(paths)) for seat in (0, 1)]


def test_a_players_newest_search_has_their_place(sites):
    person = Person(sites[0])
    old = search(person)
    new = person.connect("/stranger/", via=sites[1])
    assert old.closed_with() == 4409
    other = search(Person(sites[0]))
    assert new.receive() == {"type": "waiting"}
    assert new.receive() == other.receive()


def test_the_first_page_counts_a_search_for_others_and_not_for_its_own_player(site):
    person, other = Person(site), Person(site)
    socket = search(person)
    wait_for(lambda: "1 person is waiting" in other.get("/news/").text, "the count")
    assert "is waiting" not in person.get("/news/").text
    socket.close()
    wait_for(lambda: "is waiting" not in other.get("/news/").text, "the search to end")


def test_nobody_is_paired_with_someone_who_has_left(sites):
    search(Person(sites[0])).close()
    unpaired = "SELECT 1 FROM games_connection WHERE kind = 'search' AND found_id IS NULL"
    wait_for(lambda: not sql(sites[0], unpaired), "the search to end")
    first, second = search(Person(sites[1])), search(Person(sites[0]))
    assert first.receive() == second.receive()


@pytest.mark.django_db
def test_the_longest_waiting_are_paired_and_nobody_with_themselves_or_a_dead_workers_search():
    searching("gone", worker="dead")
    Worker.objects.filter(id="dead").mark_lapsed()
    old, new = searching("first"), searching("first")
    assert strangers.pair_waiting(0)[1] == []
    second, third = searching("second"), searching("third")
    assert strangers.pair_waiting(0)[1] == [new, second]
    assert strangers.pair_waiting(0)[1] == []
    room = Room.objects.get(kind=Room.Kind.STRANGERS).code
    found = {id_: (search.superseded, search.room) for id_, search in strangers.read_searches().items()}
    assert found == {old: (True, None), new: (False, room), second: (False, room), third: (False, None)}


@pytest.mark.django_db
def test_the_count_of_those_waiting_leaves_out_whoever_asks():
    cache.clear()
    searching("me")
    searching("me")
    assert [strangers.count_others(player) for player in ("me", "someone else", "")] == [0, 1, 1]
    cache.clear()
