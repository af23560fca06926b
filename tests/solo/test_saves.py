"""The server's copy of a game that is played in the page."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.test import Client

from games.limits import SAVE_BYTES, SAVE_UPLOADS, UPLOAD_BYTES, address_key
from games.models import SaveSlot
from tests.clients import Person, cards_of, sql
from tests.devices.people import rounds_listed
from tests.harness.servers import Redis, Site, wait_for

from .uploads import FINISHED, SAVE, UNDER_WAY, upload


def test_an_upload_is_what_a_program_and_a_new_browser_find(sites):
    person = Person(sites[0])
    assert person.get("/saves/computer/").status_code == 204
    assert upload(person, UNDER_WAY).json() == {}
    state = person.sit("/computer/", sites[1]).state
    assert (state["phase"], state["level"], state["centre"]) == ("paused", "hard", ["7H", "KD"])
    assert person.get("/saves/computer/").json()["record"] == UNDER_WAY["record"]
    assert person.get("/saves/local/").status_code == 204


def test_a_finished_round_gets_one_replay_however_often_it_is_sent(sites):
    person = Person(sites[0])
    [path] = {upload(person, FINISHED, query).json()["replay"] for query in ("", "", "?past=1")}
    upload(person, UNDER_WAY)
    upload(person, FINISHED, "?past=1")
    assert person.get("/saves/computer/").json()["record"] == UNDER_WAY["record"]
    assert rounds_listed(person) == [path]
    assert "Hard" in person.get(path).text


REFUSED = [
    (SAVE | {"record": SAVE["record"] + "\n" * 20_000}, "too_large"),
    (SAVE | {"mode": "online"}, "not_solo"),
    (SAVE | {"day": "2030-01-01"}, "not_solo"),
    (SAVE | {"record": SAVE["record"] + "\n5 0 6C 0"}, "against_the_rules"),
    (SAVE | {"record": SAVE["record"] + "\n5 -1 7C 0"}, "against_the_rules"),
    (FINISHED | {"record": FINISHED["record"] + "\n950 1 7C 0"}, "against_the_rules"),
    (SAVE | {"record": "\0"}, "against_the_rules"),
    (SAVE | {"pace_ms": 1}, "bad_save"),
    (SAVE | {"mode": []}, "bad_save"),
    (b"[" * 20_000, "bad_save"),
    (b'{"a":' * 5000, "bad_save"),
    (b"\xff", "bad_save"),
]


def test_a_bad_upload_is_refused_by_name_and_changes_nothing(site):
    person = Person(site)
    upload(person, UNDER_WAY)
    before = cards_of(person.sit("/computer/").state)
    assert [upload(person, save).json()["reason"] for save, _ in REFUSED] == [reason for _, reason in REFUSED]
    assert cards_of(person.sit("/computer/").state) == before


def test_an_upload_to_an_old_slot_is_not_deleted_by_a_cleanup_that_follows_at_once(keep, postgres):
    site = keep(Site(DATABASE_URL=postgres.migrated_database(), REDIS_URL=keep(Redis()).url))
    person, idle = Person(site), "SELECT count(*) FROM games_storedtable WHERE last_active < '2021-01-01'"
    upload(person, SAVE)
    for _ in range(5):
        wait_for(lambda: sql(site, "SELECT 1 FROM games_storedtable WHERE seq > 0"), "the checkpoint")
        sql(site, "UPDATE games_storedtable SET last_active = '2020-01-01', seq = 0")
        assert (upload(person, UNDER_WAY).status_code, sql(site, idle)) == (200, [(0,)])


@pytest.mark.slow
def test_uploads_and_forgetting_race_the_cleanup_without_an_error(keep, postgres):
    site = keep(Site(DATABASE_URL=postgres.migrated_database(), REDIS_URL=keep(Redis()).url))
    people = [Person(site) for _ in range(60)]
    for person in people:
        upload(person, FINISHED)
        person.post(person.post("/parties/").headers["Location"] + "join/", name="Ann")
    wait_for(lambda: not sql(site, "SELECT 1 FROM games_storedtable WHERE seq = 0"), "the checkpoints")
    for table, column in (("storedtable", "last_active"), ("party", "last_active"), ("replay", "finished_at")):
        sql(site, f"UPDATE games_{table} SET {column} = '2020-01-01'")
    with ThreadPoolExecutor(7) as pool:
        cleaning = pool.submit(site.run, "cleanup")
        wait_for(lambda: sql(site, "SELECT 1 FROM games_party HAVING count(*) < 60"), "the cleanup to begin")
        answers = [
            (pool.submit(saver.post, "/forget/"), pool.submit(upload, other, UNDER_WAY))
            for saver, other in zip(people[::2], people[1::2], strict=True)
        ]
    assert cleaning.result().returncode == 0, cleaning.result().stderr
    assert {(first.result().status_code, second.result().status_code) for first, second in answers} == {(204, 200)}
    assert {each.get("/saves/computer/").json()["record"] for each in people[1::2]} == {UNDER_WAY["record"]}


@pytest.mark.parametrize(("ago", "days"), [("172800000", 2), ("9" * 15, 30), ("-5", 0), ("soon", 0)])
def test_a_round_played_offline_keeps_its_own_time_within_reason(site, ago, days):
    path = upload(Person(site), FINISHED, f"?ago={ago}").json()["replay"]
    age = "SELECT round(julianday() - julianday(finished_at)) FROM games_replay WHERE id = ?"
    assert sql(site, age, path.split("/")[2]) == [(days,)]


def uploader(key):
    client = Client()
    client.cookies["speed_key"] = key * 43
    return lambda body: client.post("/saves/", body, "application/json").status_code


def test_one_devices_uploads_are_bounded_and_leave_its_neighbours_theirs(db):
    send = uploader("a")
    assert [send(b"{}") for _ in range(SAVE_UPLOADS.each.most + 1)] == [400] * SAVE_UPLOADS.each.most + [429]
    assert uploader("b")(b"{}") == 400


def test_the_bytes_from_one_address_are_bounded_however_many_keys_it_makes(db):
    assert UPLOAD_BYTES.take(address_key("127.0.0.1"), UPLOAD_BYTES.most - 2 * SAVE_BYTES)
    assert [uploader(key)(b" " * SAVE_BYTES) for key in "abc"] == [400, 400, 429]
    assert not SaveSlot.objects.exists()


def test_a_save_keeps_whether_it_was_strict(site):
    person = Person(site)
    upload(person, UNDER_WAY | {"strict": True})
    assert person.get("/saves/computer/").json()["strict"]
