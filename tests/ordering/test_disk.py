"""What one process asks of its disk, seen from outside: a sync before each answer, few syncs, and none when idle."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from threading import Event

import pytest

from bench.slow_disk import SlowDisk
from games.ordering import sqlite_log
from tests.clients import Game, Person, make_moves, sql
from tests.harness.servers import Site, wait_for
from tests.ordering.clocks import faketime_library
from tests.positions import OPENING, play

pytestmark = pytest.mark.slow

TABLES = 50


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    return SlowDisk(tmp_path_factory.mktemp("disk"), sync_ms=20)


@pytest.fixture(scope="module")
def slow_site(disk):
    with Site(**disk.settings) as site:
        yield site
        assert "Traceback" not in site.log, site.log


@pytest.fixture(scope="module")
def tables(slow_site):
    """One socket at each, which can make a change to it at any time."""
    people = [Person(slow_site) for _ in range(TABLES)]
    sockets = [person.connect("/computer/") for person in people]
    for socket in sockets:
        socket.receive()
    wait_for(lambda: sql(slow_site, "SELECT count(*) FROM games_connection")[0][0] >= TABLES, "all to be here")
    yield sockets
    for socket in sockets:
        socket.close()


def change(socket):
    return socket.send({"type": "level", "level": "hard" if socket.state["level"] == "easy" else "easy"})


def test_a_move_is_answered_only_after_its_sync_and_the_server_goes_on_meanwhile(slow_site, disk):
    mover, opponent = Game((slow_site, slow_site), OPENING)
    with disk.held():
        before = disk.syncs
        id_ = mover.send(play("AS"))
        wait_for(lambda: disk.syncs > before, "a sync to begin")
        assert opponent.ask("ping")["type"] == "pong"
        assert Person(slow_site).get("/rules/").ok
        assert "AS" not in opponent.state["centre"]
        with pytest.raises(TimeoutError):
            mover.receive(0.1)
    assert "AS" in mover.answer(id_)["centre"]
    opponent.until(lambda state: "AS" in state["centre"])


def test_every_change_at_a_lone_table_is_synced_and_never_by_the_event_loop(disk, tables):
    before, on_the_loop = disk.syncs, disk.syncs_on_main_threads
    for _ in range(20):
        assert tables[0].answer(change(tables[0]))["type"] == "state"
    assert disk.syncs - before >= 20
    assert disk.syncs_on_main_threads == on_the_loop


def test_a_new_room_is_synced_before_it_is_answered(slow_site, disk):
    person, before = Person(slow_site), disk.syncs
    for _ in range(10):
        person.open_room()
    assert disk.syncs - before >= 10


def test_fifty_tables_that_change_during_one_sync_share_the_next(slow_site, disk, tables):
    witness = Person(slow_site).sit("/local/")
    with disk.held():
        before = disk.syncs
        ids = [change(socket) for socket in tables]
        for _ in range(2):  # By the second answer the server has read all that was sent before the first question.
            witness.ask("ping")
    assert {socket.answer(id_)["type"] for socket, id_ in zip(tables, ids, strict=True)} == {"state"}
    # Two for the tables, and at most the witness's row and the worker's report beside them.
    assert disk.syncs - before <= 4


def test_a_commit_that_once_met_the_lock_leaves_nothing_that_the_event_loop_would_wait_for(slow_site, disk, tables):
    witness = Person(slow_site).sit("/local/")
    with closing(sqlite3.connect(Path(slow_site.env["SPEED_DATA_DIR"]) / "speed.sqlite3", timeout=10)) as db:
        db.execute("BEGIN IMMEDIATE")
        ids = [change(socket) for socket in tables]
        for _ in range(20):  # Meanwhile the commit is tried again and again.
            witness.ask("ping")
        with disk.held():
            before = disk.syncs
            db.rollback()
            wait_for(lambda: disk.syncs > before, "a sync to begin")
            # Pages make garbage, and so set off the collector.
            assert all(Person(slow_site).get("/rules/").ok for _ in range(10))
            assert witness.ask("ping")["type"] == "pong"
    assert {socket.answer(id_)["type"] for socket, id_ in zip(tables, ids, strict=True)} == {"state"}


def test_tables_that_never_rest_leave_the_lock_to_a_page(slow_site, tables):
    done = Event()

    def keep_changing(socket):
        while not done.is_set():
            assert socket.answer(change(socket))["type"] == "state"

    person = Person(slow_site)
    with ThreadPoolExecutor(10) as pool:
        changing = [pool.submit(keep_changing, socket) for socket in tables[:10]]
        try:
            assert {person.post("/rooms/").status_code for _ in range(10)} == {302}
        finally:
            done.set()
    assert [each.result() for each in changing] == [None] * 10


def test_a_long_log_is_folded_and_cut_back(slow_site):
    log = Path(slow_site.env["SPEED_DATA_DIR"]) / "speed.sqlite3-wal"
    game = Game((slow_site, slow_site))
    sql(slow_site, "CREATE TABLE large AS SELECT zeroblob(?)", sqlite_log.LONG)
    assert log.stat().st_size > sqlite_log.LONG
    wait_for(lambda: slow_site.health() and log.stat().st_size <= sqlite_log.LONG, "the log to start again")
    make_moves(game.sockets, 3)


def test_with_no_socket_open_the_site_writes_at_most_once_a_minute(keep, tmp_path):
    """The server's clocks are sped up once it has been used and left, so that seconds stand for minutes."""
    disk, clock, speed, minutes = SlowDisk(tmp_path, sync_ms=0), tmp_path / "clock", 60, 5
    clock.write_text("+0")
    faketime = faketime_library()
    settings = {"FAKETIME_TIMESTAMP_FILE": str(clock), "FAKETIME_NO_CACHE": "1", "FAKETIME_XRESET": "1"}
    site = keep(Site(**disk.settings | settings | {"LD_PRELOAD": f"{disk.settings['LD_PRELOAD']} {faketime}"}))
    game = Game((site, site))
    make_moves(game.sockets)
    for socket in game:
        socket.close()
    wait_for(lambda: sql(site, "SELECT count(*) FROM games_connection") == [(0,)], "the players to be seen out")
    wait_for(lambda: sql(site, "SELECT 1 FROM games_dailycount WHERE name = 'friends'"), "the round to be counted")
    clock.write_text(f"+0 x{speed}")

    def reported_at():
        return datetime.fromisoformat(sql(site, "SELECT seen_at FROM games_worker")[0][0])

    left_at = reported_at()
    wait_for(lambda: reported_at() - left_at > timedelta(minutes=1), "the first report of an idle worker")
    began, before = reported_at(), disk.syncs
    wait_for(lambda: reported_at() - began > timedelta(minutes=minutes), "some minutes to pass")
    assert disk.syncs - before <= (reported_at() - began) / timedelta(minutes=1)
    site.kill()
