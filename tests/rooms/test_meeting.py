"""The daily deal, and moving a seat."""

import re
from datetime import timedelta

from django.utils import timezone

from games.deals import today
from games.models import Handover
from games.rooms import handover
from games.rooms.opening import open_room
from tests.clients import Game, Person, cards_of, make_moves, start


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
