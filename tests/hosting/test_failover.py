"""A primary and its replica behind one address, and workers whose clocks are wrong."""

import re
import signal
import time

import pytest

from tests.clients import Game, Person, make_moves, sql
from tests.harness.link import PoorLink
from tests.harness.servers import Redis, Site, wait_for
from tests.hosting.test_faults import checkpointed, plays_to_the_end
from tests.ordering.clocks import faketime_library


def moves_in(state):
    return 40 - sum(player["deck"] + sum(map(bool, player["hand"])) for player in state["players"]) + state["flips"]


@pytest.mark.parametrize("fault", ["killed", "frozen"])
def test_after_a_failover_to_a_replica_that_is_behind_rounds_pause_and_go_on(keep, postgres, fault):
    primary = keep(Redis("--repl-diskless-sync-delay", "0"))
    replication, address = keep(PoorLink(primary.port)), keep(PoorLink(primary.port))
    replica = keep(Redis("--replicaof", "127.0.0.1", str(replication.port)))
    settings = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": f"redis://127.0.0.1:{address.port}"}
    sites = keep(Site(**settings)), keep(Site(**settings))
    game = Game(sites)
    make_moves(game.sockets, 3)
    with replica.client() as client:
        key, seq = f"speed:{{{game.code}}}", str(game.sockets[0].state["seq"]).encode()
        wait_for(lambda: client.hget(key, "seq") == seq, "the replica to catch up")
        replication.hold()
        make_moves(game.sockets, 4)
        wait_for(lambda: checkpointed(sites[0], game), "a checkpoint")
        make_moves(game.sockets, 2)
        primary.kill() if fault == "killed" else primary.signal(signal.SIGSTOP)
        client.replicaof("NO", "ONE")
    address.target_port = replica.port
    try:
        for socket in game:
            state = socket.until(phase="paused", seconds=15)
            assert state["paused_by"] == {"seat": None, "why": "restored"}
            assert 7 <= moves_in(state) <= 9
        assert plays_to_the_end(game)
    finally:
        primary.kill()


def shifted(tmp_path, seconds):
    """Settings that move a process's wall clock by what a file says, and leave its steady clock alone."""
    (file := tmp_path / f"shift{seconds}").write_text(f"{seconds:+}")
    faking = {"FAKETIME_TIMESTAMP_FILE": str(file), "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    return file, {"LD_PRELOAD": faketime_library(), "FAKETIME_FORCE_MONOTONIC_FIX": "0", **faking}


def test_a_rounds_time_is_true_whatever_the_workers_clocks_say(keep, postgres, tmp_path):
    settings = {
        "DATABASE_URL": postgres.migrated_database(),
        "REDIS_URL": keep(Redis()).url,
        "SPEED_COUNTDOWN_MS": "600",
    }
    file, ahead = shifted(tmp_path, 20)
    sites = keep(Site(**settings)), keep(Site(**settings, **ahead))
    began = time.monotonic()
    game = Game(sites)
    assert time.monotonic() - began > 0.6
    make_moves(game.sockets, 10)
    file.write_text("+200")
    make_moves(game.sockets)
    assert 0 < game.sockets[0].state["time_ms"] < (time.monotonic() - began - 0.6) * 1000


@pytest.mark.parametrize("seconds", [8 * 86400, -8 * 86400])
def test_a_server_with_the_wrong_date_deletes_nothing_and_keeps_the_others_times(keep, postgres, tmp_path, seconds):
    settings = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": keep(Redis()).url}
    right = keep(Site(**settings))
    game, host = Game((right, right)), Person(right)
    room, party = host.open_room(), host.post("/parties/").headers["Location"]
    wrong = keep(Site(**settings, **shifted(tmp_path, seconds)[1]))
    made_there = host.post("/rooms/", wrong).headers["Location"]
    for site in (wrong, right):
        assert site.run("cleanup").stdout == "Deleted 0 rooms.\n"
    assert all(host.get(path).ok for path in (game.path, room, party, made_there))
    for maker, taker in ((right, wrong), (wrong, right)):
        link = re.search(r"/move/\w+", host.post(f"{room}handover/", maker).text)[0]
        assert "Move my seat here" in Person(taker).get(link).text
    friend, waiting = Person(right).sit(room), host.connect("/friends/?language=en", wrong)
    assert friend.state["seat"] == 1
    while "Your friend is here!" not in waiting.ws.recv(20):
        pass
    # A new party, since after a minute without its host any member may start one.
    party, member = host.post("/parties/").headers["Location"], Person(wrong)
    member.post(f"{party}join/", name="Ann")
    assert member.post(f"{party}start/").status_code == 403
    assert sql(right, "SELECT count(*) FROM games_worker WHERE abs(extract(epoch FROM now() - seen_at)) < 150") == [
        (2,)
    ]
