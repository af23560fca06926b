"""When a device is given a key, and what a visit renews."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client

from games.codes import digest
from games.devices import linking
from games.identity import store_visits
from games.models import Player, clock
from games.rooms import handover
from games.rooms.opening import open_room

KEY = "k" * 43


def rows():
    return {model.__name__: list(model.objects.values()) for model in apps.get_app_config("games").get_models()}


@pytest.mark.django_db
def test_a_post_without_a_key_changes_nothing_and_is_given_none():
    room = open_room("maker", "guest").get_absolute_url()
    moves = f"/move/{handover.offer(room.split('/')[2], 'maker')}/"
    in_room = [room + action for action in ("ask/1/", "leave/", "handover/")]
    links = ["/link/", f"/link/{linking.offer('maker', '')}/", "/link/nothing/", "/devices/maker/unlink/"]
    before = rows()
    for path in ["/rooms/", "/name/", "/saves/", "/forget/", "/forget/done/", moves, *in_room, *links]:
        answer = Client().post(path, {"name": "Ann"})
        assert (answer.status_code, "speed_key" in answer.cookies) == (403, False), path
    assert rows() == before


@pytest.mark.parametrize("path", ["/", "/news/", "/rounds/", "/devices/"])
def test_a_visit_from_any_device_keeps_the_player_and_adds_no_row(db, client, path):
    client.cookies["speed_key"] = KEY
    before = rows()
    client.get(path)
    store_visits()
    assert rows() == before
    linking.accept(linking.offer("another", ""), digest(KEY))
    Player.objects.update(seen_at=clock.now() - timedelta(days=401))
    assert Player.objects.expired().exists()
    client.get(path)
    store_visits()
    assert not Player.objects.expired(now=clock.now() + timedelta(days=399)).exists()
