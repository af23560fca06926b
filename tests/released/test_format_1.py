"""What the first release stored opens whole. It wrote the samples and was killed in mid-round; never edit them."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.clients import Person, cards_of, sql
from tests.harness.servers import Redis, Site

SAMPLE = json.loads(Path(__file__).with_name("format_1.json").read_text())
TABLES = {table["name"]: table for table in SAMPLE["tables"]}


def released_site(**settings):
    site = Site(**settings).without_database()
    with closing(sqlite3.connect(site.folder / "data/speed.sqlite3")) as db, db:
        db.executescript(Path(__file__).with_name("format_1.sql").read_text())
        now = str(datetime.now(UTC).replace(tzinfo=None))
        db.execute("UPDATE games_storedtable SET last_active = ?", [now])
        db.execute("UPDATE games_replay SET finished_at = ?", [now])
    return site


@pytest.fixture(scope="module", params=["database", "redis"])
def upgraded(request):
    with Redis() as redis:
        site = released_site(REDIS_URL=redis.url if request.param == "redis" else "")
        with redis.client() as client:
            for code, seq, state in sql(site, "SELECT code, seq, state FROM games_storedtable"):
                client.hset(f"speed:{{{code}}}", mapping={"seq": seq, "state": state, "workers": "gone"})
        with site:
            yield site
            assert "Traceback" not in site.log


@pytest.mark.parametrize("table", SAMPLE["tables"], ids=lambda table: table["name"])
def test_every_table_opens_at_its_cards_for_its_player(upgraded, table):
    state = Person(upgraded, key=table["key"]).sit(table["path"]).state
    assert json.loads(json.dumps(cards_of(state))) == table["cards"]
    assert (state["seat"], state.get("level")) == (table["seat"], table["level"])
    assert state["phase"] == ("waiting" if table["name"] == "freed" else "paused")
    assert state.get("strict", False) == (table["name"] in ("daily", "strangers"))
    assert ("clocks" in state) == (table["name"] == "strangers")


def test_a_save_is_handed_to_the_page(upgraded):
    save = Person(upgraded, key=TABLES["computer"]["key"]).get("/saves/computer/").json()
    assert (save["level"], save["begun"], save["record"].count("\n") > 0) == ("medium", True, True)


def test_a_guest_who_was_freed_stays_freed(upgraded):
    freed, path = Person(upgraded, key=SAMPLE["freed_key"]), TABLES["freed"]["path"]
    assert freed.post(f"{path}handover/").status_code == 403
    assert freed.sit(f"{path}?watch=former").state["guest"] == "free"


def test_a_replay_opens_and_counts_for_its_winner(upgraded):
    winner = Person(upgraded, key=SAMPLE["winner_key"])
    assert "You won." in winner.get(SAMPLE["replay"]).text
    assert "Fastest win" in winner.get("/rounds/").text
