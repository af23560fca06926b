"""The recipes of docs/hosting.md, run from their own files against stand-ins that act as the platforms' docs say."""

import configparser
import json
import os
import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest

from speedsite import set_up
from tests.clients import Game, Person, make_moves
from tests.harness.servers import ROOT, SPEEDSITE, Redis, Server, Site, free_port
from tests.harness.tools import need

from .test_set_ups import Caddy, refusal

PROGRAMS = str(Path(SPEEDSITE).parent)


class Router(Server):
    """A platform's proxy, which has ended TLS. Its visitor's address is whatever a test puts in `Visitor`."""

    def __init__(self, site, headers):
        super().__init__()
        self.url, self.run, self.env = f"http://127.0.0.1:{self.port}", site.run, site.env
        headers |= {"Host": "$http_host", "Upgrade": "$http_upgrade", "Connection": "$http_connection"}
        passed = "".join(f'proxy_set_header {name} "{value}";' for name, value in headers.items())
        temps = "".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {temps} server {{"
            f" listen 127.0.0.1:{self.port}; location / {{ proxy_pass {site.url}; proxy_http_version 1.1; {passed}"
            " } } }"
        )

    def command(self):
        return [need("nginx"), "-p", str(self.folder), "-c", "nginx.conf", "-e", "stderr"]


def visitors_are_told_apart(router):
    """One uses up the admin's sign-ins, whatever they claim to be, and another still has theirs."""

    def is_locked_out(visitor, claim):
        person = Person(router, **{"Visitor": visitor, "X-Forwarded-For": claim, "Fly-Client-IP": claim})
        return "Too many" in person.post("/admin/login/", username="operator").text

    tries = [is_locked_out("198.51.100.1", f"203.0.113.{number}") for number in range(6)]
    return (tries, is_locked_out("198.51.100.2", "198.51.100.1")) == ([False] * 5 + [True], False)


def read_unit(path):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(path)
    return unit


def test_the_units_are_sound_and_their_commands_serve_and_back_up(keep, tmp_path):
    site = Site()
    for unit in (ROOT / "deploy").glob("speed*"):
        text = unit.read_text().replace("/opt/speed/bin", PROGRAMS)
        (tmp_path / unit.name).write_text(text.replace("/var/lib", str(tmp_path)).replace("8000", str(site.port)))
    units = sorted(tmp_path.iterdir())
    verified = subprocess.run([need("systemd"), "verify", "--man=no", *units], capture_output=True, text=True)
    assert (verified.returncode, "speed" in verified.stderr) == (0, False), verified.stderr
    (site.folder / "data").rename(tmp_path / "speed")

    def read(name):
        service = read_unit(tmp_path / name)["Service"]
        for folder in service["StateDirectory"].split():
            (tmp_path / folder).mkdir(exist_ok=True)
        env = dict(each.split("=") for each in service["Environment"].split()) | {"SPEED_PUBLIC_URL": caddy.url}
        return shlex.split(service["ExecStart"].replace("$$", "$").replace("%%", "%")), env

    caddy = Caddy()
    caddy.upstream, caddy.url = site.port, f"http://127.0.0.1:{caddy.port}"
    command, site.env = read("speed.service")
    site.command, site.options = lambda: command, {"env": site.env}
    keep(caddy)
    keep(site)
    make_moves(Game((caddy, caddy)).sockets, 3)
    command, env = read("speed-backup.service")
    subprocess.run(command, env=env, check=True, capture_output=True)
    assert len(list((tmp_path / "speed-backups").glob("???.sqlite3"))) == 1
    assert re.search("(?s)site is healthy.*last backup was made", Person(site).signed_in().get("/admin/").text)
    assert "SPEED_TRUSTED_PROXIES" not in site.log


def test_systemd_goes_on_trying_while_the_database_is_not_up():
    unit = read_unit(ROOT / "deploy/speed.service")
    failed = Site(DATABASE_URL=f"postgres://speed@127.0.0.1:{free_port()}/speed").run("serve", "--port", "0")
    assert (failed.returncode, unit["Service"]["Restart"]) == (1, "on-failure")
    # Left to itself, systemd restarts after 100 ms and gives up after five starts in ten seconds.
    assert (unit["Unit"]["StartLimitIntervalSec"], int(unit["Service"]["RestartSec"]) >= 1) == ("0", True)


def test_every_recipe_allows_a_stop_longer_than_the_sites_own_deadline(settings):
    allowed = [
        read_unit(ROOT / "deploy/speed.service")["Service"]["TimeoutStopSec"],
        re.search(r"stop_grace_period: (\d+)s", (ROOT / "deploy/compose.yaml").read_text())[1],
        tomllib.loads((ROOT / "deploy/fly.toml").read_text())["kill_timeout"],
    ]
    assert min(map(int, allowed)) > settings.SPEED_STOP_SECONDS + 2


def test_on_fly_each_visitor_has_their_own_limits(keep):
    recipe = tomllib.loads((ROOT / "deploy/fly.toml").read_text())
    dockerfile = (ROOT / recipe["build"]["dockerfile"]).read_text()
    assert f"SPEED_DATA_DIR={recipe['mounts']['destination']}" in dockerfile
    assert f"EXPOSE {recipe['http_service']['internal_port']}" in dockerfile
    site = Site(**recipe["env"])
    forwarded = {"X-Forwarded-For": "$http_x_forwarded_for, $http_visitor, 192.0.2.66"}
    router = Router(site, {**forwarded, "Fly-Client-IP": "$http_visitor"})
    _, *arguments = json.loads(re.search(r"^CMD (.*)", dockerfile, re.MULTILINE)[1])
    site.command = lambda: [SPEEDSITE, *arguments, "--host", "127.0.0.1"]
    site.env |= {"PORT": str(site.port), "SPEED_PUBLIC_URL": router.url}
    keep(site)
    keep(router)
    assert Person(site, Host="172.19.0.2:8000").get(recipe["http_service"]["checks"][0]["path"]).ok
    assert visitors_are_told_apart(router)
    make_moves(Game((router, router)).sockets, 3)


@pytest.fixture
def self_signed_redis(keep, tmp_path):
    key, certificate, port = tmp_path / "key", tmp_path / "certificate", free_port()
    make = f"req -x509 -newkey rsa:2048 -nodes -keyout {key} -out {certificate} -subj /CN=localhost"
    command = [need("openssl"), *make.split(), "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(command, check=True, capture_output=True)
    tls = f"--tls-port {port} --tls-cert-file {certificate} --tls-key-file {key} --tls-auth-clients no"
    keep(Redis(*tls.split(), "--rename-command", "CONFIG", ""))
    return port, certificate


def test_on_heroku_with_a_self_signed_redis_and_a_disk_that_is_wiped(keep, postgres, self_signed_redis):
    site = Site(DATABASE_URL=postgres.migrated_database(), REDIS_URL=f"rediss://127.0.0.1:{self_signed_redis[0]}")
    assert "add ?ssl_cert_reqs=none" in refusal(site)
    web = (ROOT / "deploy/Procfile").read_text().removeprefix("web:").strip()
    site.command = lambda: ["sh", "-c", f"cd {ROOT} && exec env {web} --host 127.0.0.1"]
    site.env |= {"PORT": str(site.port), "PATH": f"{PROGRAMS}{os.pathsep}{site.env['PATH']}"}
    keep(site)
    router = keep(Router(site, {"X-Forwarded-For": "$http_x_forwarded_for, $http_visitor"}))
    assert visitors_are_told_apart(router)
    assert "can undo the last 2 seconds" in site.log
    operator, game = Person(router).signed_in(), Game((router, router))
    make_moves(game.sockets, 3)
    day = re.search(r"/daily/[\d-]{10}/", Person(router).get("/daily/").text)[0]
    hand = Person(router).sit(day).me["hand"]
    site.stop()
    (site.folder / "data/secret_key").unlink()  # all that is on the disk and that a start cannot make again
    site.start()
    assert operator.get("/admin/", allow_redirects=False).status_code == 200
    assert Person(router).sit(day).me["hand"] == hand
    assert game.rejoin(0).state["phase"] == "paused"
    assert "SPEED_TRUSTED_PROXIES" not in site.log


def test_a_redis_is_trusted_by_its_authority(keep, self_signed_redis):
    port, certificate = self_signed_redis
    site = keep(Site(REDIS_URL=f"rediss://localhost:{port}?ssl_ca_certs={certificate}"))
    assert Game((site, site)).sockets[0].state["phase"] == "playing"


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ("", None),
        ("--appendfsync everysec", "can undo the last 2 seconds"),
        ("--user default on nopass ~* &* +@all -info", "may not run INFO"),
    ],
)
def test_composes_redis_syncs_each_move_and_one_that_promises_less_is_named(
    keep, db, settings, caplog, change, warning
):
    compose = re.search(r"command: \[redis-server, (.*)\]", (ROOT / "deploy/compose.yaml").read_text())[1]
    settings.REDIS_URL = keep(Redis(*compose.replace('"', "").split(", "), *change.split(), fsync=None)).url
    set_up.check_redis()
    assert [warning in message for message in caplog.messages] == ([True] if warning else [])
