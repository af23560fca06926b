"""What visitors and the operator are told of the site."""

import logging
import re
from datetime import timedelta

from django.apps import apps

from games.codes import digest
from games.devices import forgetting
from games.housekeeping import cleanup, errors
from games.limits import SAVE_UPLOADS
from games.models import DailyCount, Player, Replay, Room, clock
from games.replays import progress
from games.rooms.opening import open_room
from tests.clients import Person, sql
from tests.harness.servers import Site, wait_for
from tests.replays.test_replays import RACE, WIN, kept


def test_the_first_page_counts_each_thing_once_and_the_counts_outlive_the_cleanup(admin_client):
    DailyCount.store_noted()
    DailyCount.objects.all().delete()
    admin_client.get("/")
    rooms = [admin_client.post("/rooms/")["Location"].split("/")[2] for _ in range(3)]
    admin_client.post("/parties/")
    replays = [kept(code, RACE, room=rooms[0], room_kind=Room.Kind.FRIENDS) for code in ("first", "again")]
    replays += [kept("slot", WIN)]
    replays.append(kept("strangers", RACE, room_kind=Room.Kind.STRANGERS))
    for _ in range(2):
        progress.read([Replay.objects.get(id=each.id) for each in replays])
    Replay.objects.update(finished_at=clock.now() - timedelta(days=100))
    cleanup.clean_up()
    page = admin_client.get("/admin/")
    today = dict(zip(page.context["columns"], page.context["days"][0]["counts"], strict=True))
    assert {name: count for name, count in today.items() if count} == {
        "Computer": 1,
        "Friends": 2,
        "Strangers": 1,
        "Rooms made": 3,
        "Invitations that led to a round": 1,
        "Parties made": 1,
    }
    assert (len(page.context["days"]), DailyCount.objects.exists(), "cleanup last ran" in page.text) == (30, True, True)


def test_searches_are_counted_by_whether_they_found_someone(keep):
    site = keep(Site())
    pair = [Person(site).connect("/stranger/") for _ in range(2)]
    for socket in pair:
        while not socket.receive().get("room"):
            pass
    Person(site).sit("/stranger/").close()
    counts = "SELECT name, count FROM games_dailycount ORDER BY name"
    wait_for(lambda: sql(site, counts) == [("alone", 1), ("found", 2)], "the counts")


def test_an_error_is_shown_with_its_cause_and_without_paths(admin_client):
    logging.getLogger("games").error("<b>Cannot open /srv/data/file for /r/abc/", exc_info=OSError("/srv/data"))
    errors.store()
    assert "&lt;b&gt;Cannot open … for … (OSError)" in admin_client.get("/admin/").text


def test_the_privacy_page_has_the_cleanups_figures_and_the_contact_as_text(client, db, settings):
    settings.SPEED_CONTACT = "<b>write@speed.example"
    for path in ("/privacy/", "/ru/privacy/"):
        text = client.get(path).text
        assert "&lt;b&gt;write@speed.example" in text
        assert all(
            re.search(rf"\b{days}\s(days|дн)", text)
            for days in (cleanup.ROOM_DAYS, cleanup.REPLAY_DAYS, cleanup.SAVE_DAYS)
        )


def test_after_forget_no_row_has_anything_of_the_key(client, db, settings):
    settings.SPEED_RATE_LIMITS, player = True, digest(key := "k" * 20)
    client.cookies["speed_key"] = key
    open_room(player, "a friend")
    SAVE_UPLOADS.take(player, "an address")
    for path in ("/join/", "/link/", "/rooms/", "/parties/"):
        assert client.post(path, {"code": "000000"}).status_code < 500
    Player.objects.update_or_create(id=player, defaults={"name": "Me"})
    progress.read([kept("slot", WIN, first_player=player, day="2020-01-01")])
    forgetting.forget(player)
    rows = [row for model in apps.get_app_config("games").get_models() for row in model._base_manager.values_list()]
    assert player[:16] not in str(rows)
