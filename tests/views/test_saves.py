"""The server's copy of a game that is played in the page."""

import json

import msgspec
import pytest

from games.codes import digest
from games.engine.saves import save_of
from games.engine.table import Mode
from tests.clients import Game, Person, cards_of, make_moves, sql
from tests.harness.servers import Site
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


def test_programs_still_set_the_level_by_a_post(site):
    person = Person(site)
    socket = person.sit("/computer/")
    assert person.post("/computer/level/", level="hard").status_code == 204
    socket.until(level="hard")


@pytest.mark.parametrize("seat", [0, 1])
def test_forgetting_a_browser_leaves_nothing_of_it_and_all_of_its_friend(site, seat):
    game = Game((site, site))
    make_moves(game.sockets)
    gone, friend = game.people[seat], game.people[1 - seat]
    upload(gone, FINISHED)
    gone.get("/rounds/")
    party = gone.post("/parties/").headers["Location"]
    gone.post(f"{party}join/", name="Forget me")
    browser = digest(gone.http.cookies["speed_key"])
    assert gone.post("/forget/").status_code == 204
    tables = [
        name for (name,) in sql(site, "SELECT name FROM sqlite_master WHERE name LIKE 'games%' AND type = 'table'")
    ]
    everything = str([sql(site, f"SELECT * FROM {table}") for table in tables])
    assert browser not in everything
    assert "Forget me" not in everything
    assert game.sockets[1 - seat].state["replay"] in friend.get("/rounds/").text
