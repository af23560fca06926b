"""Many rooms, both players firing at once from different processes, and kills and freezes among them.

STRESS_ROOMS, STRESS_FAULTS and STRESS_SEED make another run, as `make soak` does.
"""

import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest
from websockets.exceptions import WebSocketException

from games.engine import record, stored
from games.engine.cards import PACK
from tests.clients import Person, next_move, sql
from tests.harness.servers import Postgres, Redis, Site, wait_for

ROOMS, FAULTS, SEED = (int(os.environ.get(f"STRESS_{n}", d)) for n, d in (("ROOMS", 8), ("FAULTS", 6), ("SEED", 1)))
# Most freezes pass unnoticed. The longer ones outlast a command's patience, and a lease.
FREEZES = [0.3] * 14 + [3.5, 6.5]


class Racer:
    def __init__(self, person, path, sites, seed):
        self.person, self.path, self.sites, self.random = person, path, sites, Random(seed)
        self.sockets = []

    @property
    def moves(self):
        return sum(len(socket.states) for socket in self.sockets)

    @property
    def states(self):
        return [state for socket in self.sockets for state in socket.states]

    def race(self, stop):
        site = self.person.site
        while not stop.is_set():
            with suppress(OSError, WebSocketException):
                self.sockets.append(self.person.connect(self.path, site, open_timeout=3))
                with self.sockets[-1].ws:
                    self.play(self.sockets[-1], stop)
            site = self.random.choice(self.sites)
            stop.wait(0.2)

    def play(self, socket, stop):
        socket.receive()
        while not stop.is_set():
            state = socket.state
            command = next_move(state)
            if state["phase"] == "finished" and not socket.me["wants_deal"]:
                command = {"type": "new_deal", "round": state["round"]}
            elif state["phase"] in ("waiting", "paused") and not socket.me["ready"]:
                command = "ready"
            if not command:
                with suppress(TimeoutError):
                    socket.receive(0.2)
                continue
            if self.random.random() < 0.2:
                socket.send({"type": "play", "round": state["round"], "card": self.random.choice(PACK), "pile": 0})
            socket.ask(command)
            stop.wait(self.random.uniform(0, 0.08))
        socket.close()


def public(state):
    players = [{**player, "hand": [bool(card) for card in player["hand"]]} for player in state["players"]]
    return {**state, "players": players, "seat": None, "ack": None}


def check(racers, records):
    """`records` has each round's record, which `record.steps` plays through the rules. Returns the acked plays."""
    history = {}
    for state in (state for racer in racers for state in racer.states):
        assert history.setdefault(state["seq"], public(state)) == public(state), "the two saw different histories"
    rounds = {number: list(record.steps(text)) for number, text in records.items()}
    acknowledged = 0
    for racer in racers:
        reached = (0, 0)
        for state in racer.states:
            left = sum(player["deck"] + sum(map(bool, player["hand"])) for player in state["players"])
            place = (state["round"], 40 - left + state["flips"])
            assert place >= reached, "a round went backwards"
            reached = place
            assert place[1] < len(rounds[place[0]]), "a move was lost"
            step = rounds[place[0]][place[1]]
            assert state["centre"] == list(step.position.tops), "a move was lost"
            assert state["players"][state["seat"]]["hand"] == list(step.position.hands[state["seat"]])
            if state["ack"] and state["last"]["type"] == "play" and state["last"]["seat"] == state["seat"]:
                assert (step.seat, step.card) == (state["seat"], state["last"]["card"])
                acknowledged += 1
    return acknowledged


def records_of(site, redis, code, racers):
    table = stored.load(redis.hget(f"speed:{{{code}}}", "state"))
    found = "SELECT record FROM games_replay WHERE first_player = ? ORDER BY finished_at"
    texts = {text for (text,) in sql(site, found, table.sitters[0].player)} | {table.record}
    records = {}
    by_hand = {hand: text for text in texts for hand in text.split()[:2]}
    for state in (state for racer in racers for state in racer.states if state["phase"] == "waiting"):
        records[state["round"]] = by_hand["".join(state["players"][state["seat"]]["hand"])]
    return records


def test_no_acknowledged_move_is_lost_and_both_see_one_legal_history(keep):
    redis, postgres = keep(Redis()), keep(Postgres())
    settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    sites, random, stop = (keep(Site(**settings)), keep(Site(**settings))), Random(SEED), threading.Event()
    faults = Counter()
    rooms = {}
    for number in range(ROOMS):
        people = [Person(site) for site in sites]
        path = people[0].open_room()
        rooms[path] = [Racer(person, path, sites, f"{SEED} {number} {n}") for n, person in enumerate(people)]
    racers = [racer for pair in rooms.values() for racer in pair]

    def progress():
        goal = sum(racer.moves for racer in racers) + ROOMS * random.randrange(3, 10)
        wait_for(lambda: sum(racer.moves for racer in racers) > goal, "more moves", 60)

    with ThreadPoolExecutor(len(racers)) as pool:
        running = [pool.submit(racer.race, stop) for racer in racers]
        try:
            wait_for(lambda: all(racer.moves > 100 for racer in racers), "a first round", 120)
            for number in range(FAULTS):
                victim = (random.choice(sites), redis, postgres)[number % 3]
                if frozen := number % 2:
                    with victim.frozen():
                        time.sleep(random.choice(FREEZES))  # the fault itself
                elif isinstance(victim, Site):
                    victim.children()[0].kill()
                    wait_for(victim.answers, "the worker to be replaced")
                    # Spread the players over both processes again.
                    random.choice(racers).sockets[-1].close()
                else:
                    victim.kill()
                    victim.start()
                faults[type(victim).__name__, "frozen" if frozen else "killed"] += 1
                progress()
        finally:
            stop.set()
    for each in running:
        each.result()
    with redis.client() as client:
        wait_for(lambda: not client.zcard("speed:dirty"), "the checkpoints")
        records = {path: records_of(sites[0], client, path.split("/")[2], pair) for path, pair in rooms.items()}
    acknowledged = sum(check(rooms[path], records[path]) for path in rooms)
    print(f"{acknowledged} acknowledged plays in {sum(map(len, records.values()))} rounds, through {dict(faults)}")
    assert acknowledged > ROOMS * 40

    # The checker itself can fail: take the last move away from a first round.
    path = next(iter(rooms))
    with pytest.raises(AssertionError, match="a move was lost"):
        check(rooms[path], records[path] | {1: records[path][1].rpartition("\n")[0]})
