"""Many rooms, both players firing at once from different processes, and kills among them.

STRESS_ROOMS, STRESS_KILLS and STRESS_SEED make a longer run.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest
from websockets.exceptions import WebSocketException

from games.engine import record, stored
from games.engine.cards import PACK
from tests.clients import Person, next_move, sql
from tests.harness.servers import wait_for

ROOMS, KILLS, SEED = (int(os.environ.get(f"STRESS_{n}", d)) for n, d in (("ROOMS", 12), ("KILLS", 4), ("SEED", 1)))


class Racer:
    def __init__(self, person, path, sites, seed):
        self.person, self.path, self.sites, self.random = person, path, sites, Random(seed)
        self.sockets = []

    @property
    def states(self):
        return [state for socket in self.sockets for state in socket.states]

    def race(self, stop):
        site = self.person.site
        while not stop.is_set():
            with suppress(OSError, WebSocketException):
                self.sockets.append(self.person.connect(self.path, site, open_timeout=3))
                self.play(self.sockets[-1], stop)
            site = self.random.choice(self.sites)
            stop.wait(0.05)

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
    found = "SELECT record FROM games_replay WHERE first_browser = ? ORDER BY finished_at"
    texts = {text for (text,) in sql(site, found, table.sitters[0].browser)} | {table.record}
    records = {}
    for state in (state for racer in racers for state in racer.states if state["phase"] == "waiting"):
        hand = "".join(state["players"][state["seat"]]["hand"])
        [records[state["round"]]] = (text for text in texts if text.split()[state["seat"]] == hand)
    return records


def test_no_acknowledged_move_is_lost_and_both_see_one_legal_history(hosted):
    sites, random, stop = hosted.sites, Random(SEED), threading.Event()
    rooms = {}
    for number in range(ROOMS):
        people = [Person(site) for site in sites]
        path = people[0].open_room()
        rooms[path] = [Racer(person, path, sites, f"{SEED} {number} {n}") for n, person in enumerate(people)]
    racers = [racer for pair in rooms.values() for racer in pair]

    def progress():
        goal = sum(len(racer.states) for racer in racers) + ROOMS * random.randrange(100, 300)
        wait_for(lambda: sum(len(racer.states) for racer in racers) > goal, "more moves", 60)

    with ThreadPoolExecutor(len(racers)) as pool:
        running = [pool.submit(racer.race, stop) for racer in racers]
        try:
            for _ in range(KILLS):
                progress()
                victim = random.choice([*sites, *sites, hosted.redis])
                victim.kill()
                victim.start()
                # Spread the players over both processes again.
                for racer in random.sample(racers, ROOMS):
                    racer.sockets[-1].close()
            progress()
        finally:
            stop.set()
    for each in running:
        each.result()
    with hosted.redis.client() as redis:
        wait_for(lambda: not redis.zcard("speed:dirty"), "the checkpoints")
        records = {path: records_of(sites[0], redis, path.split("/")[2], pair) for path, pair in rooms.items()}
    assert sum(check(rooms[path], records[path]) for path in rooms) > ROOMS * 40

    # The checker itself can fail: take the last move away from a first round.
    path = next(iter(rooms))
    with pytest.raises(AssertionError, match="a move was lost"):
        check(rooms[path], records[path] | {1: records[path][1].rpartition("\n")[0]})
