"""People and their sockets, as a program outside would play them."""

import itertools
import json
import sqlite3
import time
from contextlib import closing, suppress

import msgspec
import psycopg
import pytest
import requests
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

from games.codes import digest
from games.engine import stored
from games.engine.cards import fits
from games.engine.table import Mode, new_table

_ADD_OPERATOR = """
    INSERT INTO auth_user
    (username, password, is_superuser, is_staff, is_active, first_name, last_name, email, date_joined)
    VALUES ('operator', ?, TRUE, TRUE, TRUE, '', '', '', '2020-01-01 00:00:00') ON CONFLICT DO NOTHING
"""


class Person:
    """One browser: its cookies, which go to any of a site's processes."""

    def __init__(self, site, verify=True, key=None, **headers):
        self.site = site
        self.headers = {name: value for name, value in headers.items() if name != "Origin"}
        self.http = requests.Session()
        self.http.trust_env, self.http.verify = False, verify
        self.http.headers.update({"Connection": "close", **headers})
        self.get("/", cookies={"speed_key": key} if key else None)

    def get(self, path, **options):
        return self.http.get(self.site.url + path, timeout=30, **options)

    def post(self, path, site=None, **data):
        data["csrfmiddlewaretoken"] = self.token
        return self.http.post((site or self.site).url + path, data, allow_redirects=False, timeout=30)

    @property
    def token(self):
        """Earlier releases keep it under Django's own name."""
        return self.http.cookies.get("speed_csrf") or self.http.cookies["csrftoken"]

    def signed_in(self):
        """As an operator."""
        sql(self.site, _ADD_OPERATOR, PBKDF2PasswordHasher().encode("right", "salt", iterations=1))
        assert self.post("/admin/login/", username="operator", password="right").status_code == 302
        return self

    def open_room(self):
        return self.post("/rooms/").headers["Location"]

    def connect(self, path, via=None, **options):
        headers = {"Cookie": "; ".join(f"{each.name}={each.value}" for each in self.http.cookies), **self.headers}
        return Socket((via or self.site).url, path, headers, **options)

    def sit(self, path, via=None, **options):
        socket = self.connect(path, via, **options)
        socket.receive()
        return socket

    def come_to(self, party, name):
        """Join it, and count as here for as long as the returned socket is open."""
        assert self.post(f"{party}join/", name=name).status_code == 302
        return self.sit(party)


class Socket:
    def __init__(self, url, path, headers, origin="", **options):
        address = f"ws{url.removeprefix('http')}/ws{path}"
        origin = url if origin == "" else origin
        options = {"ping_interval": None, "proxy": None, "max_queue": None, "close_timeout": 1, **options}
        self.ws = connect(address, origin=origin, additional_headers=headers, **options).__enter__()
        self.states = []
        self.ids = map(str, itertools.count())

    @property
    def state(self):
        return self.states[-1]

    @property
    def me(self):
        return self.state["players"][self.state["seat"]]

    def receive(self, seconds=20):
        message = json.loads(self.ws.recv(seconds))
        if message["type"] == "state":
            assert not self.states or message["seq"] >= self.state["seq"], "seq went back"
            self.states.append(message)
        return message

    def send(self, command):
        command = {"type": command} if isinstance(command, str) else command
        id_ = next(self.ids)
        self.ws.send(json.dumps({**command, "id": id_}))
        return id_

    def answer(self, id_):
        while id_ not in ((message := self.receive()).get("ack"), message.get("id")):
            pass
        return message

    def ask(self, command):
        return self.answer(self.send(command))

    def until(self, condition=lambda state: True, seconds=20, **fields):
        deadline = time.monotonic() + seconds
        while not (condition(self.state) and fields.items() <= self.state.items()):
            self.receive(deadline - time.monotonic())
        return self.state

    def closed_with(self):
        with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
            while True:
                self.receive()
        return closed.value.rcvd and closed.value.rcvd.code

    def close(self):
        self.ws.close()


def next_move(state):
    """A legal move for whoever this state was sent to, if there is one."""
    if state["phase"] != "playing":
        return None
    if state["blocked"]:
        return {"type": "flip", "round": state["round"], "flips": state["flips"]}
    held = [card for player in state["players"] for card in player["hand"] if card not in (None, "??")]
    card = next((card for card in held if any(fits(card, top) for top in state["centre"])), None)
    return card and {"type": "play", "round": state["round"], "card": card, "pile": None}


def start(*sockets):
    for socket in sockets:
        seq = socket.ask("ready")["seq"]
    for socket in sockets:
        socket.until(lambda state: state["seq"] >= seq and state["phase"] in ("playing", "finished"))


def make_moves(sockets, count=1000):
    """Play in step until the round ends or that many moves are made."""
    for _ in range(count):
        mover = next((socket for socket in sockets if next_move(socket.state)), None)
        if mover is None:
            break
        seq = mover.ask(next_move(mover.state))["seq"]
        for socket in sockets:
            socket.until(lambda state, seq=seq: state["seq"] >= seq)


def cards_of(state):
    hands = [(player["hand"], player["deck"]) for player in state["players"]]
    return state["round"], state["centre"], state["reserves"], state["flips"], hands


def room_at(site, position):
    """A room at that position with both seats free, as `speedsite room` opens one, but with no new process."""
    path = Person(site).open_room()
    code, state = path.split("/")[2], stored.dump(new_table(Mode.ONLINE, position))
    sql(site, "DELETE FROM games_seat WHERE room_id = ?", code)
    sql(site, "UPDATE games_room SET language = '' WHERE storedtable_ptr_id = ?", code)
    sql(site, "UPDATE games_storedtable SET state = ? WHERE code = ?", state, code)
    return path


def room_by_command(site, position):
    (site.folder / "position.json").write_bytes(msgspec.json.encode(position))
    done = site.run("room", "--position", "position.json")
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


class Game:
    """A room with two people in it, and the round started."""

    def __init__(self, sites, position=None, vias=(None, None)):
        self.people = [Person(site) for site in sites]
        self.path = room_at(sites[0], position) if position else self.people[0].open_room()
        self.code = self.path.split("/")[2]
        self.sockets = [person.sit(self.path, via) for person, via in zip(self.people, vias, strict=True)]
        start(*self.sockets)

    def __iter__(self):
        return iter(self.sockets)

    def rejoin(self, seat, via=None):
        self.sockets[seat] = self.people[seat].sit(self.path, via)
        return self.sockets[seat]


def set_save(site, key, table):
    """Replace the table in a browser's save slot. Returns the slot's code."""
    slot = "SELECT storedtable_ptr_id FROM games_saveslot WHERE owner = ? AND mode = ?"
    [(code,)] = sql(site, slot, digest(key), table.mode.value)
    sql(site, "UPDATE games_storedtable SET state = ?, seq = seq + 1 WHERE code = ?", stored.dump(table), code)
    return code


def sql(site, statement, *values):
    if url := site.env.get("DATABASE_URL"):
        with psycopg.connect(url) as db:
            cursor = db.execute(statement.replace("?", "%s"), values)
            return cursor.fetchall() if cursor.description else []
    with closing(sqlite3.connect(f"{site.env['SPEED_DATA_DIR']}/speed.sqlite3", timeout=10)) as db, db:
        return db.execute(statement, values).fetchall()


def play_party(person, there, path, stop, pause=0.0):
    """Follows the party's socket from match to match, through any fault."""
    while not stop.is_set():
        with suppress(OSError, WebSocketException):
            party = person.connect(path, open_timeout=5)
            with party.ws:
                news = party.receive(30)
                there.set()
                while not news["finished"]:
                    if news["match"]:
                        play_match(person.sit(news["match"]), stop, pause)
                    news = party.receive(30)
                return
        stop.wait(0.3)


def play_match(socket, stop, pause):
    with socket.ws:
        while socket.state["phase"] != "finished" and not stop.is_set():
            if socket.state["phase"] in ("waiting", "paused") and not socket.me["ready"]:
                socket.ask("ready")
            elif command := next_move(socket.state):
                socket.ask(command)
                stop.wait(pause)
            else:
                socket.receive()
