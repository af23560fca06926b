"""Nothing that a visitor sends stops the other games, or reaches the log."""

import inspect
import re
import socket
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from itertools import count

import pytest
import requests
from daphne.http_protocol import WebRequest
from daphne.server import Server
from twisted.internet import abstract

from games.codes import digest, new_key
from games.limits import BODY_BYTES
from speedsite.server.daphne import SiteServer
from speedsite.server.game_protocol import GameProtocol
from speedsite.server.requests import IDLE_SECONDS, BoundedChannel, BoundedRequest
from tests.clients import Game, Person, make_moves, sql
from tests.harness.servers import Site, wait_for

from .hasty import HASTY

POST = b"POST /rooms/ HTTP/1.1\r\nHost: x\r\nContent-Type: application/x-www-form-urlencoded\r\n"
PROXIES_IDLE_SECONDS = {"nginx": 60, "AWS": 60, "Heroku": 90, "Caddy": 120, "Google": 600, "Cloudflare": 900}
OTHER_CHARSETS = [b"charset=punycode", b"charset=hex", b"charset=utf-8; charset=utf-16", b"charset*=x''hex", b"a*=x''b"]


def opened(site, data=b""):
    raw = socket.create_connection(("127.0.0.1", site.port), 30)
    raw.sendall(data)
    return raw


def status(site, data):
    with opened(site, data) as raw:
        return int(raw.recv(100).split()[1])


def handshake(site):
    host = f"127.0.0.1:{site.port}"
    return (
        f"GET /ws/local/ HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nCookie: speed_key={new_key()}\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: c3BlZWQgYmVuY2htYXJrIQ==\r\n\r\n"
    ).encode()


@pytest.mark.parametrize(
    ("request_", "answer"),
    [
        (POST + b"Content-Length: 100000000\r\n\r\n", 413),
        (POST + b"Content-Length: 100000000\r\nExpect: 100-continue\r\n\r\n", 413),
        (POST + b"Content-Length: 7000000\r\n\r\n" + b"&" * 7_000_000, 413),
        (POST + b"Content-Length: " + b"9" * 5000 + b"\r\n\r\n", 413),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n" + b"1\r\n&\r\n" * 100_000, 413),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n1\r\n&\r\n0\r\n\r\n", 403),
        (POST + b"Content-Length: %d\r\n\r\n" % BODY_BYTES + b"&" * BODY_BYTES, 403),
        *((POST[:-2] + b"; %s\r\nContent-Length: 1\r\n\r\na" % each, 415) for each in OTHER_CHARSETS),
        (POST[:-2] + b'; Charset="UTF-8"\r\nContent-Length: 1\r\n\r\na', 403),
        (b"GET /?a=b HTTP/1.1\r\nHost: x\r\nContent-Type: text/plain; charset=hex\r\n\r\n", 415),
        (b"GET / HTTP/1.1\r\nHost: x\r\nDaphne-Root-Path: \xff\r\n\r\n", 200),
        (b"GET /r/aaaaaaaaaaaaaaaa/share/ HTTP/1.1\r\nHost: " + b"x" * 5000 + b"\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nHost: a'; script-src *\r\n\r\n", 400),
    ],
    ids=count(),
)
def test_a_request_is_bounded(site, request_, answer):
    assert status(site, request_) == answer


def test_a_request_has_a_deadline_however_it_drips_but_an_idle_proxy_and_a_socket_outlast_it(keep, settings):
    assert settings.SPEED_REQUEST_SECONDS == 15
    assert max(PROXIES_IDLE_SECONDS.values()) < IDLE_SECONDS
    site = keep(Site(**HASTY))
    game, proxy = Game((site, site)), HTTPConnection("127.0.0.1", site.port, timeout=30)

    def ask_on_the_same_connection():
        proxy.request("GET", "/robots.txt")
        with proxy.getresponse() as answer:
            return answer.status, bool(answer.read())

    assert ask_on_the_same_connection() == (200, True)
    began = time.monotonic()
    with opened(site, b"GET / HTTP/1.1\r\n") as dripping, opened(site, POST + b"Content-Length: 9\r\n\r\n") as body:
        dripping.settimeout(0.2)

        def dropped():
            try:
                dripping.sendall(b"X-Slow: yes\r\n")
                return dripping.recv(1) == b""
            except TimeoutError:
                return False
            except ConnectionError:
                return True

        wait_for(dropped, "the deadline", 10)
        assert body.recv(1) == b""
    assert time.monotonic() - began >= 1.5
    with closing(proxy):
        assert ask_on_the_same_connection() == (200, True)
    make_moves(game.sockets, 3)
    assert game.sockets[0].state["phase"] == "playing"


def test_slow_requests_cannot_use_up_the_descriptors(keep):
    site = Site()
    command = site.command()
    site.command = lambda: ["sh", "-c", 'ulimit -n 200 && exec "$@"', "sh", *command]
    keep(site)
    with ExitStack() as stack:
        for _ in range(400):
            stack.enter_context(opened(site, b"GET / HTTP/1.1\r\n"))
        assert Game((site, site)).sockets[0].state["phase"] == "playing"
    assert site.log.count("out of file descriptors") == 1


def test_a_stall_with_handshakes_in_hand_ends_no_worker(keep):
    site = keep(Site())
    game, [worker] = Game((site, site)), site.children()
    with ExitStack() as stack:
        for _ in range(200):
            stack.enter_context(opened(site, handshake(site)))
        with site.frozen():
            # The stall is the fault: it must outlast the handshake's five seconds.
            time.sleep(6)
        wait_for(site.answers, "the site to thaw")
    assert site.children() == [worker]
    make_moves(game.sockets, 5)
    worker.kill()  # A worker that does die is replaced, even the only one.
    state = game.rejoin(0).state
    assert (state["phase"], state["paused_by"]) == ("paused", {"seat": None, "why": "restart"})


def test_an_exception_in_one_of_twisteds_callbacks_reaches_the_log(copy):
    protocol = copy / "speedsite/server/game_protocol.py"
    protocol.write_text(protocol.read_text() + "\nGameProtocol.onMessage = lambda *_: 1 / 0\n")
    site = Site()
    site.program = str(copy / "run")  # now, so that it has the prepared files
    with site:
        path = Person(site).open_room()
        Person(site).sit(path).send("ping")
        wait_for(lambda: "ZeroDivisionError" in site.log, "the log")
        assert ("Traceback" in site.log, path.split("/")[2] in site.log) == (True, False)


def test_the_log_has_the_cause_of_a_503_and_no_code_token_or_address(keep):
    site = keep(Site())
    maker = Person(site)
    path = maker.open_room()
    link = re.search(r"/move/\w+", maker.post(f"{path}handover/").text)[0]
    secrets = path.split("/")[2], link.split("/")[2], "127.0.0.77"
    for address in (path, path.upper(), f"{path}handover/", link, f"/admin/games/room/{secrets[0]}/delete/"):
        maker.http.post(site.url + address)
        maker.http.post(site.url + address, headers={"Referer": f"https://elsewhere.example{address}"})
    assert "Forbidden" in site.log
    for bad_frame in (b"\x81\x01a", b"\xff\x80aaaa"):
        with socket.create_connection(("127.0.0.1", site.port), 30, source_address=("127.0.0.77", 0)) as raw:
            raw.sendall(handshake(site))
            raw.recv(1000)
            raw.sendall(bad_frame * 2)
            with suppress(ConnectionError):
                raw.makefile("rb").read()
    sql(site, "ALTER TABLE games_handover RENAME TO elsewhere")
    assert [maker.get(link).status_code for _ in range(3)] == [503] * 3
    assert site.log.count("Service Unavailable: <handover> (OperationalError: no such table") == 1, site.log
    assert not any(secret in site.log.lower() for secret in secrets)


def test_a_full_site_turns_newcomers_away_before_those_who_are_playing(keep):
    site = keep(Site())
    crowd, player = [Person(site) for _ in range(14)], Person(site)
    with ThreadPoolExecutor(20) as threads, closing(sqlite3.connect(site.folder / "data/speed.sqlite3")) as db:
        db.execute("BEGIN IMMEDIATE")
        answers = as_completed([threads.submit(each.post, "/rooms/") for each in crowd])
        assert any("very busy" in answer.result().text for answer in answers)
        returning = threads.submit(player.get, "/")
        newcomer = requests.get(site.url, timeout=30)
        assert (newcomer.status_code, newcomer.headers["Retry-After"]) == (503, "5")
        db.rollback()
        assert returning.result().status_code == 200
    assert requests.get(site.url, timeout=30).status_code == 200


def test_after_a_reload_while_the_database_is_busy_the_living_socket_has_the_seat(keep):
    site = keep(Site())
    person = Person(site)
    for _ in range(5):
        path = person.open_room()
        with closing(sqlite3.connect(site.folder / "data/speed.sqlite3", timeout=10)) as db:
            db.execute("BEGIN IMMEDIATE")
            for _ in range(3):
                person.connect(path).close()
            living = person.connect(path)
        living.receive()
        wait_for(lambda: sql(site, "SELECT count(*) FROM games_connection") == [(1,)], "the others to be seen out")
        assert living.ask("ready")["players"][0]["connected"]
        living.close()


def test_other_applications_cookies_do_not_cost_a_browser_its_key(site):
    key = new_key().encode()
    for cookies in (
        b"a=\xd1\x85; speed_key=%s",
        b"a=1, speed_key=%s",
        b"speed_key=%s\r\nCookie: a=1",
        b'a="; speed_key=%s',
    ):
        with opened(site, b"GET / HTTP/1.0\r\nHost: x\r\nCookie: " + cookies % key + b"\r\n\r\n") as raw:
            assert key in raw.makefile("rb").read()


def test_one_visitors_fault_in_admission_touches_nobody_else_and_is_logged_with_its_cause():
    with Site() as site:
        people, path = [Person(site) for _ in range(8)], Person(site).open_room()
        unlucky = digest(people[0].http.cookies["speed_key"])
        refuse = f"WHEN new.player = '{unlucky}' BEGIN SELECT raise(ABORT, 'planted'); END"
        sql(site, f"CREATE TRIGGER fault BEFORE INSERT ON games_seat {refuse}")
        with closing(sqlite3.connect(site.folder / "data/speed.sqlite3", timeout=10)) as db:
            db.execute("BEGIN IMMEDIATE")
            sockets = [people[0].connect(path), *(person.connect("/local/") for person in people[1:])]
        assert [socket.receive()["type"] for socket in sockets[1:]] == ["state"] * 7
        assert sockets[0].closed_with() == 1011
        assert re.search(r"Traceback.*in _to_room.*IntegrityError: planted", site.log, re.DOTALL)


@pytest.mark.parametrize("ours", [SiteServer, GameProtocol, BoundedChannel, BoundedRequest])
def test_the_libraries_still_call_what_we_override(ours):
    our_own = {"measure", "send_text"}
    hooks = {name for name, value in vars(ours).items() if inspect.isfunction(value) and name[0] != "_"} - our_own
    libraries = [each for each in ours.__mro__[1:] if each is not object]
    assert {hook for hook in hooks if not any(hook in vars(each) for each in libraries)} == set()
    source = "".join(
        inspect.getsource(sys.modules[each.__module__])
        for each in (*libraries, Server, WebRequest, abstract.FileDescriptor)
    )
    assert {hook for hook in hooks if not re.search(rf"\.{hook}\b", source)} == set()
