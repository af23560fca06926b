"""The recipes of docs/hosting.md: a systemd unit, and a platform that wipes the disk."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.clients import Game, Person, make_moves, sql
from tests.harness.servers import ROOT, SPEEDSITE, Redis, Site, wait_for
from tests.harness.tools import need

from .test_set_ups import Caddy


def caddy_before(site):
    caddy = Caddy()
    caddy.upstream, caddy.url = site.port, f"http://127.0.0.1:{caddy.port}"
    return caddy


def test_the_units_are_sound_and_their_commands_serve_and_back_up(keep, tmp_path):
    site = Site()
    for unit in (ROOT / "deploy").glob("speed*"):
        text = unit.read_text().replace("/opt/speed/bin", str(Path(SPEEDSITE).parent))
        (tmp_path / unit.name).write_text(text.replace("/var/lib", str(tmp_path)).replace("8000", str(site.port)))
    units = sorted(tmp_path.iterdir())
    verified = subprocess.run([need("systemd"), "verify", "--man=no", *units], capture_output=True, text=True)
    assert (verified.returncode, "speed" in verified.stderr) == (0, False), verified.stderr

    def read(name):
        fields = dict(re.findall(r"^(\w+)=(.*)$", (tmp_path / name).read_text(), re.MULTILINE))
        for folder in fields["StateDirectory"].split():
            (tmp_path / folder).mkdir(exist_ok=True)
        env = dict(each.split("=") for each in fields["Environment"].split()) | {"SPEED_PUBLIC_URL": caddy.url}
        return shlex.split(fields["ExecStart"].replace("$$", "$").replace("%%", "%")), env

    caddy = keep(caddy_before(site))
    command, site.env = read("speed.service")
    site.command, site.options = lambda: command, {"env": site.env}
    keep(site)
    game = Game((caddy, caddy))
    make_moves(game.sockets, 3)
    command, env = read("speed-backup.service")
    subprocess.run(command, env=env, check=True, capture_output=True)
    assert len(list((tmp_path / "speed-backups").glob("???.sqlite3"))) == 1
    assert re.search("(?s)site is healthy.*last backup was made", Person(site).signed_in().get("/admin/").text)


def test_a_platform_that_sets_the_port_and_wipes_the_disk(keep, postgres):
    site = Site(DATABASE_URL=postgres.new_database(), REDIS_URL=keep(Redis()).url, SPEED_TRUSTED_PROXIES="private")
    site.env["PORT"], site.command = str(site.port), lambda: [SPEEDSITE, "serve"]
    keep(site)
    caddy = keep(caddy_before(site))
    caddy.run = site.run
    operator, day = Person(caddy).signed_in(), re.search(r"/daily/[\d-]{10}/", Person(caddy).get("/daily/").text)[0]
    hand = Person(caddy).sit(day).me["hand"]
    site.stop()
    shutil.rmtree(site.env["SPEED_DATA_DIR"])
    site.start()
    assert operator.get("/admin/", allow_redirects=False).status_code == 200
    assert Person(caddy).sit(day).me["hand"] == hand
    assert "SPEED_TRUSTED_PROXIES" not in site.log


def test_a_redis_user_without_info_is_warned_of(keep):
    redis = keep(Redis("--user", "default", "on", "nopass", "~*", "&*", "+@all", "-info"))
    assert "may not run INFO" in keep(Site(REDIS_URL=redis.url)).log


def test_only_the_last_releases_files_are_kept(keep):
    site = Site()
    root = Path(site.env["SPEED_DATA_DIR"]) / "static"
    for number in range(4):
        (root / f"staticfiles.{number}.json").write_text(f'{{"paths": {{"css/a.css": "css/a.{number}.css"}}}}')
        (root / f"css/a.{number}.css").write_text("")
        subprocess.run(["touch", "-t", f"202{number}01010000", root / f"collected.{number}"], check=True)
    keep(site)
    assert sorted(path.name for path in root.glob("css/a.*")) == ["a.2.css", "a.3.css"]
    assert sql(site, "SELECT count(*) FROM games_asset WHERE name LIKE 'css/a.%'") == [(2,)]
    assert Person(site).get(re.search(r'"(/static/js/solo/[^"]+)"', Person(site).get("/").text)[1]).ok


def test_a_long_sqlite_log_is_started_again(keep):
    site = keep(Site())
    log = Path(site.env["SPEED_DATA_DIR"]) / "speed.sqlite3-wal"
    before = log.read_bytes()[:32]
    sql(site, "INSERT INTO games_asset (name, text) VALUES ('large', zeroblob(40000000))")
    wait_for(lambda: log.read_bytes()[:32] != before, "a new header")
    game = Game((site, site))
    make_moves(game.sockets)
    assert game.sockets[0].state["phase"] == "finished"
