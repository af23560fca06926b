"""The server's copy of a game that is played in the page."""

import json
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from games.codes import digest
from games.engine.saves import save_of
from games.engine.table import Mode
from games.housekeeping.forgetting import forget
from games.models import Replay
from tests.clients import Game, Person, cards_of, make_moves, sql
from tests.harness.servers import Redis, Site, wait_for
from tests.positions import LAST_TWO, playing

SAVE = msgspec.to_builtins(save_of(playing(LAST_TWO, Mode.COMPUTER))) | {"level": "hard", "easiest": None}
UNDER_WAY = SAVE | {"record": SAVE["record"] + "\n500 0 7H 0"}
FINISHED = SAVE | {"record": UNDER_WAY["record"] + "\n900 0 6C 0"}


def upload(person, save, query=""):
    headers = {"X-CSRFToken": person.http.cookies["csrftoken"], "Content-Type": "application/json"}
    body = save if isinstance(save, bytes) else json.dumps(save)
    return person.http.post(f"{person.site.url}/saves/{query}", body, headers=headers, timeout=30)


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
    assert person.get("/rounds/").text.count("<b>Won</b>") == 1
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


def test_uploads_are_bounded(keep):
    person = Person(keep(Site(SPEED_RATE_LIMITS="on")))
    assert [upload(person, b"").status_code for _ in range(301)] == [400] * 300 + [429]


@pytest.mark.parametrize("seat", [0, 1])
def test_forgetting_a_browser_leaves_nothing_of_it_and_all_of_its_friend(keep, seat):
    site = keep(Site(SPEED_RATE_LIMITS="on"))
    game = Game((site, site))
    make_moves(game.sockets)
    gone, friend = game.people[seat], game.people[1 - seat]
    upload(gone, FINISHED)
    gone.get("/rounds/")
    party = gone.post("/parties/").headers["Location"]
    gone.post(f"{party}join/", name="Forget me")
    gone.post("/language/", language="ru")
    player = digest(gone.http.cookies["speed_key"])
    assert gone.post("/forget/").status_code == 204
    tables = [
        name for (name,) in sql(site, "SELECT name FROM sqlite_master WHERE name LIKE 'games%' AND type = 'table'")
    ]
    everything = str([sql(site, f"SELECT * FROM {table}") for table in tables])
    assert (player[:16] in everything, list(gone.http.cookies)) == (False, [])
    assert "Forget me" not in everything
    assert game.sockets[1 - seat].state["replay"] in friend.get("/rounds/").text
    assert "Longest chain</a>" in friend.get("/rounds/").text
    assert friend.sit(game.path).state["seat"] == 1 - seat


@pytest.mark.slow
def test_ten_thousand_rounds_are_forgotten_in_a_few_large_steps(db, django_assert_max_num_queries):
    Replay.objects.bulk_create(Replay(id=str(n), format=2, first_player="me") for n in range(10_000))
    with django_assert_max_num_queries(300):
        forget("me")
    assert not Replay.objects.exists()


def test_an_upload_to_an_old_slot_is_not_deleted_by_a_cleanup_that_follows_at_once(keep, postgres):
    site = keep(Site(DATABASE_URL=postgres.new_database(), REDIS_URL=keep(Redis()).url))
    person, idle = Person(site), "SELECT count(*) FROM games_storedtable WHERE last_active < '2021-01-01'"
    upload(person, SAVE)
    for _ in range(5):
        wait_for(lambda: sql(site, "SELECT 1 FROM games_storedtable WHERE seq > 0"), "the checkpoint")
        sql(site, "UPDATE games_storedtable SET last_active = '2020-01-01', seq = 0")
        assert (upload(person, UNDER_WAY).status_code, sql(site, idle)) == (200, [(0,)])


@pytest.mark.slow
def test_uploads_and_forgetting_race_the_cleanup_without_an_error(keep, postgres):
    site = keep(Site(DATABASE_URL=postgres.new_database(), REDIS_URL=keep(Redis()).url))
    people = [Person(site) for _ in range(120)]
    for person in people:
        upload(person, FINISHED)
        person.post(person.post("/parties/").headers["Location"] + "join/", name="Ann")
    wait_for(lambda: not sql(site, "SELECT 1 FROM games_storedtable WHERE seq = 0"), "the checkpoints")
    for table, column in (("storedtable", "last_active"), ("party", "last_active"), ("replay", "finished_at")):
        sql(site, f"UPDATE games_{table} SET {column} = '2020-01-01'")
    with ThreadPoolExecutor(7) as pool:
        cleaning = pool.submit(site.run, "cleanup")
        wait_for(lambda: sql(site, "SELECT 1 FROM games_party HAVING count(*) < 120"), "the cleanup to begin")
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
