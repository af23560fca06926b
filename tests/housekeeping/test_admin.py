import re
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from games.engine.table import Mode
from games.housekeeping import cleanup
from games.models import Room, StoredTable
from games.rooms.opening import open_room
from speedsite import VERSION
from tests.admission import admitted
from tests.clients import Game, Person

ROOMS = "/admin/games/room/"


@pytest.fixture
def rooms(db):
    busy, old = open_room("first-hash", "second-hash"), open_room("first-hash")
    for number, player in enumerate(["second-hash", "watcher"]):
        admitted(number, player, Mode.ONLINE, busy.code)
    StoredTable.objects.update(last_active=timezone.now() - timedelta(days=8))
    return busy, old


def listed(response):
    return {room.code for room in response.context["cl"].result_list}


def test_rooms_are_shown_with_who_is_there_and_no_key_or_card(admin_client, rooms):
    for page in (ROOMS, f"{ROOMS}{rooms[0].code}/change/"):
        text = re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", admin_client.get(page).text)
        assert all(fact in text for fact in ("waiting", "2 of 2", "Player 2, 1 watcher", "0\xa0minutes"))
        assert not re.search(r"-hash|\b[A2-9TJQK][CDHS]\b", text)
    totals = admin_client.get(ROOMS).context["totals"]
    assert {"Rooms": 2, "Expired": 1, "Players": 1, "Watchers": 1}.items() <= totals.items()


def test_the_first_page_gives_the_version(admin_client):
    assert f"This is Speed {VERSION}." in admin_client.get("/admin/").text


def test_search_takes_a_code_or_a_link_and_the_filter_finds_expired_rooms(admin_client, rooms):
    busy, old = rooms
    for query in (busy.code, busy.code[:6], f"https://speedspeedspeed.example/r/{busy.code.upper()}/?x=1"):
        assert listed(admin_client.get(ROOMS, {"q": query})) == {busy.code}
    assert listed(admin_client.get(ROOMS, {"expired": "yes"})) == {old.code}


def test_deleting_expired_rooms_counts_and_asks_first(admin_client, client, rooms):
    assert "login" in client.post(f"{ROOMS}delete-expired/")["Location"]
    assert "Yes, delete 1 room" in admin_client.get(f"{ROOMS}delete-expired/").text
    assert Room.objects.count() == 2
    assert "Deleted 1 expired room." in admin_client.post(f"{ROOMS}delete-expired/", follow=True).text
    assert Room.objects.get() == rooms[0]
    assert "1 expired room" in admin_client.get("/admin/").text


def test_chosen_rooms_can_be_deleted_together(admin_client, rooms):
    admin_client.post(ROOMS, {"action": "delete_selected", "post": "yes", "_selected_action": [r.code for r in rooms]})
    assert not StoredTable.objects.exists()


@pytest.mark.parametrize(("across", "count"), [("0", 1100), ("1", 150)], ids=["each by its code", "all pages"])
def test_any_number_of_rooms_can_be_deleted_after_one_question(admin_client, monkeypatch, across, count):
    monkeypatch.setattr(cleanup, "BATCH", 400)
    codes = [Room.objects.create().code for _ in range(count)]
    form = urlencode(
        {
            "action": "delete_selected",
            "index": 0,
            "select_across": across,
            "_selected_action": codes[: 100 if across == "1" else None],
        },
        doseq=True,
    )
    asked = admin_client.post(ROOMS, form, "application/x-www-form-urlencoded")
    assert f"Yes, delete {count} rooms" in asked.text
    fields = re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', asked.text)
    admin_client.post(ROOMS, urlencode(fields), "application/x-www-form-urlencoded")
    assert not Room.objects.exists()


def test_it_is_all_in_english_and_looking_at_a_room_takes_no_seat(admin_client, rooms):
    page = admin_client.get(f"{ROOMS}{rooms[1].code}/change/", headers={"Accept-Language": "ru"}).text
    assert not re.search("[а-я]", page)
    assert f'href="/r/{rooms[1].code}/?watch=1"' in page


def test_there_is_no_default_account_and_sign_ins_are_throttled(client, db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # The real one is slow on purpose.
    assert not User.objects.exists()
    User.objects.create_superuser("operator", password="right")

    def sign_in(password, address="198.51.100.1"):
        client.cookies.clear()
        return client.post("/admin/login/", {"username": "operator", "password": password}, REMOTE_ADDR=address)

    assert sign_in("right").status_code == 302
    assert ["Too many" in sign_in("wrong").text for _ in range(6)] == [False] * 5 + [True]
    assert "Too many" in sign_in("right").text
    assert sign_in("right", "198.51.100.2").status_code == 302


def test_deleting_a_room_in_use_tells_its_players(sites):
    game, operator = Game(sites), Person(sites[0]).signed_in()
    assert operator.post(f"{ROOMS}{game.code}/delete/", post="yes").status_code == 302
    assert [socket.closed_with() for socket in game] == [4404, 4404]
