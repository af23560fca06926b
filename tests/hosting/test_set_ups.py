"""A set-up works, or refuses to start with a sentence that names the cause."""

import os
import re
import resource
import sqlite3
import subprocess
from contextlib import closing

import psycopg
import pytest
import requests

from tests.clients import Game, Person, make_moves, sql, start
from tests.harness.servers import ROOT, Postgres, Redis, Server, Site, free_port, wait_for
from tests.harness.tools import need
from tests.positions import OPENING, play


def refusal(site, *command):
    done = site.run(*(command or ("serve", "--port", "0")))
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


def plays(*sites):
    game = Game((sites[0], sites[-1]))
    make_moves(game.sockets, 10)
    return game.sockets[0].state["phase"] == "playing"


def test_a_second_site_is_refused_a_redis_until_it_is_handed_over(keep):
    redis = keep(Redis())
    live, staging = keep(Site(REDIS_URL=redis.url)), Site(REDIS_URL=redis.url)
    copy = Site(REDIS_URL=redis.url).without_database()
    live.run("backup", str(copy.folder / "data/speed.sqlite3"))
    assert "claim_redis" in refusal(staging)
    assert "claim_redis" in refusal(copy)
    assert "is running" in refusal(staging, "claim_redis")
    live.stop()
    assert staging.run("claim_redis").returncode == 0
    assert plays(keep(staging))
    assert "another site" in refusal(live)


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_second_server_without_redis_is_refused(keep, postgres, database):
    first = keep(Site(DATABASE_URL=postgres.migrated_database() if database == "postgres" else ""))
    shared = {"DATABASE_URL": first.env["DATABASE_URL"] or f"sqlite:///{first.folder}/data/speed.sqlite3"}
    for redis_url in ("", keep(Redis()).url):
        assert "Another server is already running" in refusal(Site(**shared, REDIS_URL=redis_url))


def test_redis_works_on_a_unix_socket_and_whatever_options_are_given(keep, postgres, tmp_path_factory):
    path = tmp_path_factory.mktemp("r") / "s"
    keep(Redis("--unixsocket", str(path)))
    url = f"unix://{path}?db=3&protocol=3&decode_responses=True&socket_timeout=1&max_connections=1"
    settings = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": url}
    sites = keep(Site(**settings)), keep(Site(**settings))
    game = Game(sites, OPENING)
    first, second = game.sockets[0], game.people[1].sit(f"{game.path}?signals=1")
    start(first, second)
    first.ask({"type": "flip", "round": 1, "flips": 0})
    # Unlike a state, a signal comes only by an announcement.
    while second.receive()["type"] != "nudge":
        pass
    assert first.ask(play("AS"))["centre"] == ["8S", "AS"]


class PgBouncer(Server):
    def __init__(self, postgres):
        super().__init__()
        self.shun_root()
        (self.folder / "users").write_text('"speed" ""\n')
        (self.folder / "ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {self.port}\nunix_socket_dir =\nauth_type = trust\nauth_file = users\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )

    def command(self):
        return [need("pgbouncer"), "ini"]


def test_behind_a_transaction_pooler_it_starts_again_and_again(keep, postgres):
    url = postgres.new_database().replace(str(postgres.port), str(keep(PgBouncer(postgres)).port))
    settings = {"DATABASE_URL": url, "REDIS_URL": keep(Redis()).url}
    sites = keep(Site(**settings)), keep(Site(**settings))
    assert plays(*sites)
    assert sql(sites[0], "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == [(0,)]


def test_a_database_that_cannot_be_used_is_explained(postgres):
    assert '"nowhere" does not exist' in refusal(Site(DATABASE_URL=postgres.url("nowhere")))
    url = postgres.new_database()
    with psycopg.connect(url, autocommit=True) as db:
        db.execute("CREATE ROLE guest LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    assert "permission denied" in refusal(Site(DATABASE_URL=url.replace("speed@", "guest@")))
    cut = Site().without_database()
    assert "speedsite migrate" in refusal(cut, "cleanup", "--dry-run")
    assert sql(cut, "SELECT name FROM sqlite_master") == []
    cut.env["DJANGO_SUPERUSER_PASSWORD"] = "long enough"
    assert cut.run("createsuperuser", "--noinput", "--username", "a", "--email", "a@example.org").returncode == 0
    os.truncate(cut.folder / "data/speed.sqlite3", 30_000)
    assert "malformed" in refusal(cut)


@pytest.mark.parametrize("name", ["speed.sqlite3", "secret_key", "start.lock"])
def test_a_file_that_this_user_may_not_use_is_named(name):
    site = Site()
    (site.folder / "data" / name).touch()
    (site.folder / "data" / name).chmod(0)
    # Root may use any file, unless it gives that up.
    humbly = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    done = subprocess.run([*humbly, *site.command()], env=site.env, capture_output=True, text=True, timeout=60)
    assert (done.returncode, name in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr


def post_room(site, **headers):
    person = Person(site)
    return person.http.post(
        f"{site.url}/rooms/",
        {"csrfmiddlewaretoken": person.token},
        headers={"Cookie": f"speed_csrf={person.token}; speed_key={person.http.cookies['speed_key']}", **headers},
        allow_redirects=False,
    )


def test_the_usual_proxies_work_and_the_others_are_explained(keep):
    bare, told = keep(Site()), keep(Site(SPEED_PUBLIC_URL="https://speed.example:8443"))
    origin = {"Origin": "https://speed.example:8443"}
    assert post_room(bare, Host="speed.example:8443", **origin).status_code == 302
    assert post_room(bare, Origin="null", **{"Sec-Fetch-Site": "same-origin"}).status_code == 302
    assert post_room(bare, Host="speed.example", **origin, **{"X-Forwarded-Port": "8443"}).status_code == 302
    for host in ("speed.example", f"127.0.0.1:{told.port}"):
        assert post_room(told, Host=host, **origin).status_code == 302
        refused = post_room(bare, Host=host, **origin)
        assert (refused.status_code, "SPEED_PUBLIC_URL" in refused.text, "cookies" in refused.text) == (
            403,
            True,
            False,
        )
    assert "set SPEED_PUBLIC_URL" in bare.log
    for foreign in ({"Origin": "https://elsewhere.example"}, {"Origin": "null", "Sec-Fetch-Site": "cross-site"}):
        assert [post_room(site, **foreign).status_code for site in (bare, told)] == [403] * 2
    requests.get(f"{bare.url}/ws/local/", timeout=10)
    assert "Upgrade and Connection" in bare.log


class Caddy(Server):
    """deploy/Caddyfile, on plain http, in front of a site that is down unless one is named."""

    upstream = 0

    def command(self):
        example = (
            (ROOT / "deploy/Caddyfile").read_text().replace("site:8000", f"127.0.0.1:{self.upstream or free_port()}")
        )
        (self.folder / "Caddyfile").write_text(example.replace("{\n", "{\n\tadmin off\n\tdefault_bind 127.0.0.1\n", 1))
        return ["env", f"SPEED_DOMAIN=http://127.0.0.1:{self.port}", f"HOME={self.folder}", need("caddy"), "run"]


def test_caddys_error_log_has_no_room_code(keep):
    caddy, code = keep(Caddy()), "abcdefghijklmnop"
    assert (
        requests.get(f"http://127.0.0.1:{caddy.port}/r/{code}/", headers={"Referer": code}, timeout=10).status_code
        == 502
    )
    wait_for(lambda: "502" in caddy.log, "the error")
    assert code not in caddy.log


def sick_then_well(site, cause):
    wait_for(lambda: site.health() == 503, "the health check to fail")
    assert [site.health() for _ in range(2)] == [503, 503]
    assert re.search(f"cannot be stored: .*{cause}", site.log), site.log
    yield
    wait_for(site.answers, "the health check to pass")
    assert (site.log.count("cannot be stored"), site.log.count("stored again")) == (1, 1), site.log


def test_a_locked_database_is_unhealthy_and_its_refusals_are_counted(keep):
    site = keep(Site(SPEED_METRICS_TOKEN="t"))
    first, _ = Game((site, site), OPENING)
    with closing(sqlite3.connect(site.folder / "data/speed.sqlite3", timeout=10)) as db:
        db.execute("BEGIN IMMEDIATE")
        next(course := sick_then_well(site, "database"))
        assert first.ask(play("AS"))["reason"] == "unavailable"
    next(course, None)
    scraper = Person(site, Authorization="Bearer t")
    wait_for(lambda: re.search(r"speed_refused_total\S* 1", scraper.get("/metrics").text), "the count")


def test_a_full_disk_and_a_corrupt_database_are_unhealthy(keep):
    site = keep(Site())
    [worker] = site.children()
    # No file of the worker's may grow, or be written past its start: as on a full disk, its writes fail.
    worker.rlimit(resource.RLIMIT_FSIZE, (1, -1))
    wait_for(lambda: site.health() == 503, "the health check to fail")
    worker.rlimit(resource.RLIMIT_FSIZE, (-1, -1))
    wait_for(site.answers, "the health check to pass")
    sql(site, "PRAGMA wal_checkpoint(TRUNCATE)")
    with site.frozen():
        for path in (site.folder / "data").glob("speed.sqlite3*"):
            with path.open("r+b") as file:
                file.write(b"\xff" * path.stat().st_size)
    wait_for(lambda: site.health() == 503, "the health check to fail")


def test_a_frozen_postgres_is_unhealthy(keep):
    postgres = keep(Postgres())
    site = keep(Site(DATABASE_URL=postgres.new_database()))
    with postgres.frozen():
        next(course := sick_then_well(site, "database"))
    next(course, None)


@pytest.mark.parametrize(
    ("harm", "mend", "cause"),
    [
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "memory"),
        ("REPLICAOF 127.0.0.1 {closed}", "REPLICAOF NO ONE", ""),
    ],
    ids=["full", "read-only"],
)
def test_a_redis_that_takes_no_writes_is_unhealthy(keep, harm, mend, cause):
    redis = keep(Redis())
    site = keep(Site(REDIS_URL=redis.url))
    game = Game((site, site), OPENING)
    seq = game.sockets[0].ask(play("AS"))["seq"]
    with redis.client() as client:
        client.execute_command(*harm.format(closed=free_port()).split())
        next(course := sick_then_well(site, cause))
        assert game.sockets[0].ask(play("7H"))["reason"] == "unavailable"
        if cause:
            wait_for(lambda: sql(site, "SELECT seq FROM games_storedtable") == [(seq,)], "the checkpoint to drain")
        client.execute_command(*mend.split())
    next(course, None)
