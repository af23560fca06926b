"""Real processes are killed, frozen and cut off while games are under way."""

import socket as sockets
import time
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.clients import Game, Person, cards_of, make_moves, next_move, sql, start
from tests.harness.link import PoorLink
from tests.harness.servers import Postgres, Redis, Site, wait_for
from tests.ordering import breakable
from tests.ordering.clocks import faketime_library
from tests.positions import OPENING, play

hosted, shared_pair = breakable.hosted, breakable.shared_pair


def under_way(sites, **options):
    game = Game(sites, **options)
    make_moves(game.sockets, 6)
    return game


def plays_to_the_end(game):
    for socket in game:
        socket.until(lambda state: all(player["connected"] for player in state["players"]))
    wait_for(lambda: [socket.ask("ready") for socket in game][-1].get("phase") == "playing", "play to go on")
    start(*game.sockets)
    make_moves(game.sockets)
    return game.sockets[0].state["phase"] == "finished"


def checkpointed(site, game):
    seq = game.sockets[0].state["seq"]
    return sql(site, "SELECT seq FROM games_storedtable WHERE code = ?", game.code) == [(seq,)]


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_after_kill_9_every_room_and_save_is_back_at_its_last_move_paused(keep, postgres, database):
    site = keep(Site(DATABASE_URL=postgres.migrated_database()) if database == "postgres" else Site())
    game = under_way((site, site))
    person = Person(site)
    saves = {path: person.sit(path) for path in ("/local/", "/computer/")}
    for save in saves.values():
        start(save)
        make_moves([save], 2)
    saves["/computer/"].ask("pause")
    site.kill()
    site.start()
    for path, save in saves.items():
        back = person.sit(path).state
        assert (back["phase"], cards_of(back)) == ("paused", cards_of(save.state))
    before = game.sockets[0].state
    back = game.rejoin(0).state
    assert (back["phase"], cards_of(back), back["players"][1]["connected"]) == ("paused", cards_of(before), False)
    game.rejoin(1)
    assert plays_to_the_end(game)


def test_a_killed_workers_player_is_seen_to_be_gone_and_returns_through_another(hosted):
    game = under_way(hosted.sites)
    before = game.sockets[0].state
    hosted.sites[0].kill()
    assert not game.sockets[1].until(phase="paused", seconds=10)["players"][0]["connected"]
    assert cards_of(game.rejoin(0, hosted.sites[1]).state) == cards_of(before)
    assert plays_to_the_end(game)


def test_a_silent_connection_pauses_the_round(keep, sites):
    link = keep(PoorLink(sites[0].port))
    game = under_way(sites, vias=(link, None))
    link.hold()
    assert not game.sockets[1].until(phase="paused", seconds=10)["players"][0]["connected"]


def test_sockets_that_only_answer_pings_outlast_one_that_does_not(keep, hosted_pair):
    """The server's clocks run fast, so that its 40 seconds of patience pass in 10."""
    site = keep(Site(LD_PRELOAD=faketime_library(), FAKETIME="+0 x4"))
    games, resting = [Game((site, site)), Game(hosted_pair)], Person(site).sit("/local/")
    link, witness = keep(PoorLink(site.port)), Person(site)
    path = witness.open_room()
    watching, _ = witness.sit(path), Person(site).sit(path, link)
    watching.until(lambda state: state["players"][1]["connected"])
    link.hold()
    watching.until(lambda state: not state["players"][1]["connected"], seconds=60)
    assert resting.ask("ping")["type"] == "pong"
    for game in games:
        assert [socket.ask("ready")["phase"] for socket in game] == ["playing", "playing"]


def test_redis_restarts_with_its_data(hosted):
    game = under_way(hosted.sites)
    before = cards_of(game.sockets[0].state)
    hosted.redis.kill()
    wait_for(lambda: [site.health() for site in hosted.sites] == [503, 503], "the health check to fail")
    for socket in game:
        for command in (next_move(socket.state) or "ready", "pause"):
            assert socket.ask(command)["reason"] == "unavailable"
    assert game.sockets[0].ask({"type": "level", "level": "hard"})["reason"] == "not_allowed"
    assert Person(hosted.sites[0]).connect("/local/").closed_with() == 4503
    hosted.redis.start()
    wait_for(lambda: all(socket.ask("keep_deal")["type"] == "state" for socket in game), "commands to work")
    assert [site.health() for site in hosted.sites] == [200, 200]
    assert cards_of(game.sockets[0].state) == before
    assert plays_to_the_end(game)


def test_redis_comes_back_empty(hosted):
    game = under_way(hosted.sites)
    wait_for(lambda: checkpointed(hosted.sites[0], game), "the checkpoint", seconds=2)
    before = [cards_of(socket.state) for socket in game]
    hosted.redis.kill()
    hosted.redis.lose_data()
    hosted.redis.start()
    assert [cards_of(socket.until(phase="paused")) for socket in game] == before
    assert Person(hosted.sites[0]).sit(game.path).state["seat"] is None
    assert plays_to_the_end(game)


def test_a_move_whose_fate_is_unknown_closes_the_socket_and_is_not_made_twice(keep, postgres):
    link = keep(PoorLink(keep(Redis()).port))
    site = keep(Site(DATABASE_URL=postgres.migrated_database(), REDIS_URL=f"redis://127.0.0.1:{link.port}"))
    game = Game((site, site), OPENING)
    link.hold("down")
    game.sockets[0].send(play("7H"))
    assert game.sockets[0].closed_with() == 4503
    link.release()
    assert game.sockets[1].until(phase="paused")["centre"] == ["7H", "KD"]
    assert game.rejoin(0).me["deck"] == 14


def test_a_frozen_worker_that_thaws_takes_its_players_back_to_their_seats(hosted):
    game = under_way(hosted.sites)
    with hosted.sites[0].frozen():
        game.sockets[1].until(phase="paused", seconds=10)
    game.sockets[0].until(phase="paused")
    assert plays_to_the_end(game)


def test_lost_notifications_heal(hosted):
    first, second = game = Game(hosted.sites, OPENING)
    with hosted.redis.client() as redis:
        redis.hset(f"speed:{{{game.code}}}", "workers", "")
    first.ask(play("AS"))
    second.until(centre=["8S", "AS"])


def test_postgres_restarts(keep):
    postgres = keep(Postgres())
    settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": keep(Redis()).url}
    sites = keep(Site(**settings)), keep(Site(**settings))
    game = under_way(sites)
    postgres.stop()
    assert sites[0].health() == 503
    assert game.people[0].get(game.path).status_code == 503
    make_moves(game.sockets)
    assert game.sockets[0].state["phase"] == "finished"
    postgres.start()
    wait_for(lambda: checkpointed(sites[0], game), "the checkpoint to catch up")
    wait_for(lambda: all(site.answers() for site in sites), "the health check")
    assert game.people[0].get(game.sockets[0].state["replay"]).ok


def test_a_client_that_stops_reading_is_dropped_and_other_tables_play_on(keep):
    site = keep(Site())
    game = Game((site, site))
    raw = sockets.socket()
    raw.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2048)
    raw.connect(("127.0.0.1", site.port))
    deaf = Person(site).sit("/local/", sock=raw, max_queue=1)
    [server] = site.children()
    memory, deadline = server.memory_info().rss, time.monotonic() + 60
    with suppress(ConnectionClosed):
        while time.monotonic() < deadline:
            for _ in range(1000):
                deaf.send("pause")
            make_moves(game.sockets, 1)
    assert time.monotonic() < deadline, "it was never dropped"
    assert server.memory_info().rss < memory * 1.2
    make_moves(game.sockets)
    assert game.sockets[0].state["phase"] == "finished"


def test_a_corrupt_table_says_so_and_offers_a_new_deal(sites, redis):
    broken, sound = under_way(sites), under_way(sites)
    broken.sockets[0].close()
    broken.sockets[1].until(phase="paused")
    if "REDIS_URL" in sites[0].env:
        with redis.client() as client:
            client.hset(f"speed:{{{broken.code}}}", mapping={"state": b"\xff\x00{"})
            client.hincrby(f"speed:{{{broken.code}}}", "seq")
    else:
        sql(sites[0], "UPDATE games_storedtable SET state = '{', seq = seq + 1 WHERE code = ?", broken.code)
    socket = broken.rejoin(0)
    assert socket.state["damaged"]
    assert not socket.ask("ready")["players"][0]["ready"]
    assert "damaged" not in socket.ask({"type": "new_deal", "round": socket.state["round"]})
    assert plays_to_the_end(broken)
    assert plays_to_the_end(sound)


def test_a_site_keeps_its_games_when_redis_is_added_and_when_it_is_taken_away(keep):
    site, redis = keep(Site()), keep(Redis())
    game = under_way((site, site))
    for url in (redis.url, "", redis.url):
        before = cards_of(game.sockets[0].state)
        site.stop()
        site.env["REDIS_URL"] = url
        site.start()
        assert (cards_of(game.rejoin(0).state), game.rejoin(1).state["seat"]) == (before, 1)
        start(*game.sockets)
        make_moves(game.sockets, 3)


def test_while_redis_is_down_a_waiting_socket_is_told_to_come_back_and_then_can(hosted):
    person = Person(hosted.sites[0])
    paths = ["/stranger/", "/friends/?language=en", person.post("/parties/").headers["Location"]]
    hosted.redis.kill()
    wait_for(lambda: hosted.sites[0].health() == 503, "the health check to fail")
    assert [person.connect(path).closed_with() for path in paths] == [4503] * 3
    hosted.redis.start()
    wait_for(lambda: all(site.answers() for site in hosted.sites), "the health check")
    with hosted.redis.client() as redis:
        # What Redis does to a connection that has been idle for its `timeout`.
        for kind in ("normal", "pubsub"):
            redis.client_kill_filter(_type=kind, skipme=True)
        sockets = [person.connect(path) for path in paths]
        assert [socket.ws.recv(20) is not None for socket in sockets] == [True] * 3
        assert Person(hosted.sites[1]).sit("/stranger/").receive() == sockets[0].receive()
        # One for each worker and one for its channel, however many sockets wait.
        assert len(redis.pubsub_channels()) <= 4


@pytest.mark.parametrize("store", ["embedded", "hosted"])
def test_a_round_that_both_strangers_have_left_ends_and_is_kept_even_across_a_restart(keep, postgres, store):
    shared = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": keep(Redis()).url} if store == "hosted" else {}
    site = keep(Site(SPEED_PATIENCE_MS="2500", **shared))

    def paired():
        people = Person(site), Person(site)
        [path] = {socket.receive()["room"] for socket in [person.sit("/stranger/") for person in people]}
        return people, path

    def leave_in_play():
        people, path = paired()
        sockets = [person.sit(path) for person in people]
        start(*sockets)
        make_moves(sockets, 5)
        for socket in sockets:
            socket.close()

    def wait_for_rounds(count):
        wait_for(lambda: sql(site, "SELECT count(*) FROM games_replay") == [(count,)], "the round to end")

    leave_in_play()
    wait_for_rounds(1)
    leave_in_play()
    paired()  # These two never come.
    site.kill()
    site.start()
    wait_for_rounds(3)
    assert sql(site, "SELECT count(*) FROM games_replay WHERE ended = 'called_off'") == [(1,)]
    assert sql(site, "SELECT count(*) FROM games_storedtable WHERE due_at IS NOT NULL") == [(0,)]
