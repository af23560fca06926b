"""Strangers, the daily deal, and moving a seat."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from games.codes import digest
from games.deals import today
from games.legacy import poll
from games.models import Handover, Seat, Seeker, Worker
from games.rooms import handover
from games.rooms.opening import open_room
from games.rooms.strangers import line_up, pair_waiting
from tests.clients import Game, Person, cards_of, make_moves, start
from tests.harness.servers import wait_for


def polls(*browsers):
    return [poll(browser, "")[0] for browser in browsers]


def test_two_who_are_waiting_get_one_room(db):
    *waiting, first, second = polls("a", "b", "a", "b", "a")
    assert waiting == [None] * 3
    assert first == second
    assert [seat.browser for seat in Seat.objects.filter(room=first).order_by("number")] == ["a", "b"]
    assert not Seeker.objects.exists()


def test_a_browser_is_never_paired_with_itself(db):
    Worker.objects.create(id="w" * 16)
    for connection in range(3):
        line_up("a", "", f"{'w' * 16}.{connection}")
        assert pair_waiting() == []
    assert polls(*"aaaaa") == [None] * 5


@pytest.mark.parametrize("fault", ["asked once", "fell silent", "said goodbye", "its worker died", None])
def test_nobody_is_paired_with_someone_who_has_left(db, client, fault):
    client.cookies["speed_key"] = key = "k" * 20
    polls(*[digest(key)] * (fault != "asked once"))
    Seeker.objects.create(browser="stays", seen_at=timezone.now())
    polls(digest(key))
    if fault == "fell silent":
        Seeker.objects.update(since=F("since") - timedelta(seconds=4), seen_at=F("seen_at") - timedelta(seconds=4))
    elif fault == "said goodbye":
        client.post("/stranger/leave/")
    elif fault == "its worker died":
        line_up(digest(key), "", f"{'w' * 16}.1")
    assert (polls("stays") == [None]) == (fault is not None)


def test_strangers_are_paired_across_processes(sites):
    people = [Person(sites[number % 2]) for number in range(6)]

    def find(person):
        return wait_for(lambda: person.post("/stranger/seek/").headers.get("HX-Redirect"), "a stranger")

    with ThreadPoolExecutor(6) as pool:
        paths = list(pool.map(find, people))
    seats = [(path, person.sit(path).state["seat"]) for person, path in zip(people, paths, strict=True)]
    assert sorted(seats) == [(path, seat) for path in sorted(set(paths)) for seat in (0, 1)]


def test_the_daily_deal_is_the_same_for_all_and_leaves_the_save_alone(sites):
    people = [Person(site) for site in sites]
    saved = people[0].sit("/computer/")
    path = f"/daily/{today()}/"
    first, second = (person.sit(path) for person in people)
    assert cards_of(first.state) == cards_of(second.state) != cards_of(saved.state)
    assert first.state["level"] == "medium"
    for command in ({"type": "level", "level": "easy"}, {"type": "new_deal", "round": 1}):
        assert first.ask(command)["reason"] == "not_allowed"
    start(first)
    make_moves([first], 2)
    assert saved.ask("pause")["seq"] == saved.states[0]["seq"]


def test_a_seat_moves_only_on_confirmation_and_only_once(sites):
    game = Game(sites)
    phone, latecomer = Person(sites[0]), Person(sites[0])
    assert phone.post(f"{game.path}handover/").status_code == 403
    link = re.search(r"/move/\w+", game.people[1].post(f"{game.path}handover/").text)[0]
    asking = phone.get(link)
    assert "Move my seat here" in asking.text
    assert game.code not in asking.text
    assert phone.sit(game.path).state["seat"] is None
    assert game.people[0].post(link).status_code == 409
    assert phone.post(link).headers["Location"] == game.path
    assert cards_of(phone.sit(game.path).state) == cards_of(game.sockets[1].state)
    assert game.sockets[1].closed_with() == 4409
    assert game.rejoin(1).state["seat"] is None
    assert latecomer.post(link).status_code == latecomer.get(link).status_code == 404
    assert phone.post(link).headers["Location"] == game.path


def test_a_handover_link_lapses_and_a_new_one_ends_the_old(db):
    seat = open_room("a").seats.get()
    old, new = handover.offer(seat.room_id, "a"), handover.offer(seat.room_id, "a")
    assert (handover.find(old), handover.find(new.upper() + ".").seat) == (None, seat)
    assert Handover.objects.get().expires_at < timezone.now() + timedelta(minutes=10)
    Handover.objects.update(expires_at=timezone.now())
    assert handover.find(new) is None
