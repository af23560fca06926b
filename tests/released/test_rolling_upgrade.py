"""The latest released commit and this one, side by side on one Redis and one PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.clients import Game, Person, cards_of, make_moves, sql, start
from tests.harness.servers import SPEEDSITE, Redis, Site, wait_for
from tests.hosting.test_stress import Racer, check, records_of

pytestmark = pytest.mark.slow


def test_under_play_no_move_and_no_replay_is_lost(keep, postgres, released):
    redis = keep(Redis())
    settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    sites, stop = [keep(Site(program=released, **settings)) for _ in range(2)], threading.Event()
    rooms = {}
    for number in range(3):
        people = [Person(site) for site in sites]
        path = people[0].open_room()
        rooms[path] = [Racer(person, path, sites, f"{number} {seat}") for seat, person in enumerate(people)]
    racers = [racer for pair in rooms.values() for racer in pair]

    def play_on():
        goals = [racer.moves + 100 for racer in racers]
        wait_for(lambda: all(each.moves > goal for each, goal in zip(racers, goals, strict=True)), "more rounds", 90)

    with ThreadPoolExecutor(len(racers)) as pool:
        running = [pool.submit(racer.race, stop) for racer in racers]
        try:
            for site in sites:
                play_on()
                site.stop()
                site.program = SPEEDSITE
                site.start()
                # Both of a room's players have gone to the other server by now.
                for first, _ in rooms.values():
                    first.sites = [site]
                    first.sockets[-1].close()
            play_on()
        finally:
            stop.set()
    for each in running:
        each.result()
    with redis.client() as client:
        wait_for(lambda: not client.zcard("speed:dirty"), "the checkpoints")
        for path, pair in rooms.items():
            code = path.split("/")[2]
            assert check(pair, records_of(sites[0], client, code, pair)) > 40
            [(seq,)] = sql(sites[0], "SELECT seq FROM games_storedtable WHERE code = ?", code)
            assert seq >= max(state["seq"] for racer in pair for state in racer.states)
    replays = {state["replay"].split("/")[2] for racer in racers for state in racer.states if "replay" in state}
    assert replays <= {id_ for (id_,) in sql(sites[0], "SELECT id FROM games_replay")}


@pytest.mark.parametrize("with_redis", [False, True])
def test_what_it_stored_opens_whole_after_it_was_killed(keep, released, with_redis):
    site = keep(Site(program=released, REDIS_URL=keep(Redis()).url if with_redis else ""))
    over, game = Game((site, site)), Game((site, site))
    make_moves(over.sockets)
    make_moves(game.sockets, 7)
    host, save = game.people[0], game.people[0].sit("/local/")
    start(save)
    make_moves([save], 3)
    party = host.post("/parties/").headers["Location"]
    for number, person in enumerate([*game.people, *over.people]):
        person.post(f"{party}join/", name=f"Member {number}")
    host.post(f"{party}start/")
    match, before = host.connect(party).receive()["match"], game.sockets[1].state
    site.kill()
    site.program = SPEEDSITE
    site.start()
    assert (cards_of(game.rejoin(1).state), game.sockets[1].state["seat"]) == (cards_of(before), 1)
    assert cards_of(host.sit("/local/").state) == cards_of(save.state)
    assert over.people[0].get(over.sockets[0].state["replay"]).ok
    assert "Longest chain" in over.people[0].get("/rounds/").text
    assert host.connect(party).receive()["match"] == match
    assert host.sit(match).state["seat"] is not None


def test_a_migration_gives_way_to_a_running_server_instead_of_deadlocking(postgres, released):
    old = Site(program=released, DATABASE_URL=postgres.new_database())
    new, deadlocks = Site(DATABASE_URL=old.env["DATABASE_URL"]), postgres.log.count("deadlock detected")
    assert old.run("migrate").returncode == 0
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'games_member'::regclass"
    with psycopg.connect(old.env["DATABASE_URL"]) as server, ThreadPoolExecutor() as pool:
        server.execute("SELECT * FROM games_member")
        migrating = pool.submit(new.run, "migrate")
        wait_for(lambda: sql(old, waiting), "the migration to wait")
        # Another request would queue behind a migration that went on waiting.
        assert sql(old, "SET lock_timeout = '5s'; SELECT 1 FROM games_member") == []
        server.commit()
    assert (migrating.result().returncode, postgres.log.count("deadlock detected")) == (0, deadlocks)
