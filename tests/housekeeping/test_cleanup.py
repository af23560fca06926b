from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, transaction
from django.utils import timezone

from games.codes import digest, new_key
from games.consumers import presence
from games.consumers.save_slots import save_slot
from games.engine.table import Mode
from games.housekeeping import cleanup
from games.housekeeping.cleanup import clean_up
from games.models import Best, Connection, DailyFinish, Player, Quota, Replay, Room, SaveSlot, Seat, StoredTable, Worker
from games.rooms.opening import open_room
from tests.admission import admitted
from tests.clients import Game, Person, sql
from tests.harness.servers import Site, wait_for

MINUTE = timedelta(minutes=1)


def idle(table, age, **fields):
    StoredTable.objects.filter(code=table.code).update(last_active=timezone.now() - age, **fields)
    return table


def test_rooms_go_after_seven_days_with_their_seats_in_batches(db, monkeypatch):
    monkeypatch.setattr(cleanup, "BATCH", 2)
    kept = idle(open_room("a"), timedelta(days=7) - MINUTE)
    for _ in range(5):
        idle(open_room("a", "b"), timedelta(days=7) + MINUTE)
    assert clean_up(dry_run=True)["room"] == clean_up()["room"] == 5
    assert (Room.objects.get(), Seat.objects.count(), StoredTable.objects.count()) == (kept, 1, 1)


@pytest.mark.parametrize(("played", "day", "days"), [(True, "", 400), (False, "", 1), (True, "2030-01-01", 1)])
def test_save_slots_last_as_long_as_the_cookie_if_they_were_played(db, played, day, days):
    kept = idle(save_slot("a", "", Mode.COMPUTER, day), timedelta(days=days) - MINUTE, played=played)
    idle(save_slot("b", "", Mode.COMPUTER, day), timedelta(days=days) + MINUTE, played=played)
    clean_up()
    assert SaveSlot.objects.get() == kept


def test_absent_players_are_counted_before_and_after_they_go(db):
    Player.objects.create(id="absent", seen_at=timezone.now() - timedelta(days=402))
    assert clean_up(dry_run=True)["player"] == clean_up()["player"] == 1


def test_yesterdays_daily_deal_is_kept_while_it_can_be_finished(db):
    yesterday = (timezone.now() - timedelta(days=1)).date().isoformat()
    idle(save_slot("a", "", Mode.COMPUTER, yesterday), timedelta(hours=47), played=True)
    assert clean_up()["save slot"] == 0


@pytest.mark.parametrize("visited", [True, False])
def test_a_visit_keeps_a_name_bests_a_streak_and_saves_however_old_they_are(client, db, visited):
    key, long_ago = new_key(), timezone.now() - timedelta(days=402)
    player = Player.objects.create(id=digest(key), name="Ada", seen_at=long_ago).id
    Best.objects.create(player=player, kind="easy", figure="time", score=1, set_at=long_ago)
    DailyFinish.objects.create(player=player, day=long_ago.date().isoformat())
    idle(save_slot(player, "", Mode.LOCAL), timedelta(days=402), played=True)
    if visited:
        client.cookies["speed_key"] = key
        client.get("/")
        client.get("/news/")
    clean_up(now=timezone.now() + timedelta(days=1))
    assert [model.objects.exists() for model in (Player, Best, DailyFinish, SaveSlot)] == [visited] * 4


def test_replays_go_after_ninety_days(db):
    for name, age in (("kept", timedelta(days=90) - MINUTE), ("gone", timedelta(days=90) + MINUTE)):
        Replay.objects.create(id=name, format=1, finished_at=timezone.now() - age)
    clean_up()
    assert Replay.objects.get().id == "kept"


def test_activity_is_a_players_connection_and_not_a_get_or_a_watcher(db, client):
    room = idle(open_room("a", "b"), timedelta(days=8))
    client.get(room.get_absolute_url())
    admitted(1, "watcher", Mode.ONLINE, room.code)
    assert clean_up(dry_run=True)["room"] == 0
    Worker.objects.mark_lapsed()
    assert clean_up(dry_run=True)["room"] == 1
    admitted(2, "a", Mode.ONLINE, room.code)
    presence.store(arrived=[], departed=list(Connection.objects.filter(id="worker.2")))
    assert clean_up()["room"] == 0


@pytest.mark.parametrize(("number", "player"), [(0, "b"), (1, "a"), (2, "b")])
def test_the_database_allows_one_holder_for_each_of_two_seats(db, number, player):
    room = open_room("a")
    with pytest.raises(IntegrityError), transaction.atomic():
        room.seats.create(number=number, player=player)


@pytest.mark.slow
def test_the_command_spares_a_room_in_use_and_clears_redis(keep, postgres, redis):
    url = redis.url.removesuffix("0") + "5"
    site = keep(Site(DATABASE_URL=postgres.migrated_database(), REDIS_URL=url))
    busy, left = Game((site, site)), Game((site, site))
    for socket in left:
        socket.close()
    wait_for(lambda: sql(site, "SELECT count(*) FROM games_connection") == [(2,)], "the players to leave")
    assert site.run("cleanup", "--older-than", "0.0000001", "--dry-run").stdout == "Would delete 1 room.\n"
    assert site.run("cleanup", "--older-than", "0").stdout == "Deleted 1 room.\n"
    with pytest.raises(CommandError, match="--older-than"):
        call_command("cleanup", "--older-than", "nan")
    with redis.client().from_url(url) as client:
        assert client.keys("speed:{*") == [f"speed:{{{busy.code}}}".encode()]
    assert [Person(site).get(game.path).status_code for game in (busy, left)] == [200, 404]


def test_a_server_cleans_up_once_an_hour_even_after_a_clock_that_was_ahead(db, admin_client, caplog):
    cleanup.clean_up_if_due()
    idle(open_room("a"), timedelta(days=8))
    cleanup.clean_up_if_due()
    assert Room.objects.exists()
    Quota.objects.update(resets_at=timezone.now() + timedelta(days=400))
    cleanup.clean_up_if_due()
    assert not Room.objects.exists()
    assert "Cleanup deleted 1 room," in caplog.text
    assert "and deleted 1 room," in admin_client.get("/admin/games/room/").text


def test_the_backup_from_before_an_upgrade_goes_after_thirty_days_and_no_other_does(db, settings, tmp_path):
    settings.SPEED_DATA_DIR = tmp_path
    for name in ("before-2.0.0-from-0010.sqlite3", "before-my-holiday.sqlite3", "speed.sqlite3"):
        (tmp_path / name).touch()
    clean_up(now=timezone.now() + timedelta(days=29))
    assert len(list(tmp_path.iterdir())) == 3
    clean_up(now=timezone.now() + timedelta(days=31))
    assert {path.name for path in tmp_path.iterdir()} == {"before-my-holiday.sqlite3", "speed.sqlite3"}
