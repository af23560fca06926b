"""The site as an operator runs it: behind nginx, from a wheel, with several workers."""

import re
import shutil
import ssl
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import requests
from django.utils import translation
from django.utils.translation import gettext

from tests.clients import Game, Person, make_moves, start
from tests.harness.servers import ROOT, Server, Site, free_port, wait_for
from tests.harness.tools import need


class Nginx(Server):
    """deploy/nginx.conf, with only its ports, name and certificate changed."""

    def configure(self, site, more=""):
        self.plain_port = free_port()
        certificate = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=localhost"
        command = [need("openssl"), *certificate.split(), "-addext", "subjectAltName=DNS:localhost"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        example = (ROOT / "deploy/nginx.conf").read_text()
        for old, new in {
            "listen [::]:80;": "",
            "listen [::]:443 ssl http2;": "",
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "127.0.0.1:8000": f"127.0.0.1:{site.port}",
            "/etc/ssl/speed": str(self.folder),
            "speed.example.org": "localhost",
            "client_max_body_size": f"{more} client_max_body_size",
        }.items():
            assert old in example
            example = example.replace(old, new)
        temps = "".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        whole = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {temps}\n{example} }}"
        (self.folder / "nginx.conf").write_text(whole)
        return self

    @property
    def url(self):
        return f"https://localhost:{self.port}"

    def command(self):
        return [need("nginx"), "-p", str(self.folder), "-c", "nginx.conf", "-e", "stderr"]


def test_a_round_through_nginx_with_tls_two_workers_redis_and_postgres(keep, postgres, redis):
    nginx = Nginx()
    settings = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url.removesuffix("0") + "2"}
    site = keep(Site("--workers", "2", SPEED_PUBLIC_URL=nginx.url, SPEED_METRICS_TOKEN="sesame", **settings))
    keep(nginx.configure(site))
    certificate = str(nginx.folder / "fullchain.pem")
    people = [Person(nginx, verify=certificate, Origin=nginx.url) for _ in range(2)]
    assert all(cookie.secure for cookie in people[0].http.cookies)
    assert "max-age" in people[0].get("/").headers["Strict-Transport-Security"]
    path = people[0].open_room()
    assert f'value="{nginx.url}{path}"' in people[0].get(f"{path}share/").text
    sockets = [person.sit(path, ssl=ssl.create_default_context(cafile=certificate)) for person in people]
    start(*sockets)
    make_moves(sockets)
    assert sockets[0].state["phase"] == "finished"
    assert requests.get(f"http://127.0.0.1:{nginx.plain_port}/", allow_redirects=False).status_code == 301
    assert requests.get(site.url, headers={"Host": "elsewhere.example"}).status_code == 400
    for inner_name in ("10.0.0.5", "site:8000", "speed_site_1", "speed.default.svc.cluster.local"):
        headers = {"Host": inner_name, "Authorization": "Bearer sesame"}
        assert [requests.get(site.url + path, headers=headers).status_code for path in ("/healthz", "/metrics")] == [
            200,
            200,
        ]
        assert requests.get(site.url + "/metrics", headers={"Host": inner_name}).status_code == 404
    done = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert (done.returncode, done.stdout) == (0, "System check identified no issues (3 silenced).\n")


def test_a_wheel_serves_the_whole_game_from_outside_the_checkout(keep, tmp_path):
    def run(*command):
        subprocess.run(command, check=True, capture_output=True, cwd=ROOT)

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    pip = sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python"
    run(*pip, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    # The dependencies are borrowed. The borrowed folder's own .pth files, and so the checkout, are not read.
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(str(Path(psutil.__file__).parents[1]))
    site = keep(Site(program=str(tmp_path / "env/bin/speedsite")))
    where = site.run("shell", "-v0", "-c", "import games; print(games.__file__)").stdout
    assert Path(where.strip()).is_relative_to(packages)
    person = Person(site, **{"Accept-Language": "ru"})
    page = person.get("/").text
    with translation.override("ru"):
        assert gettext("How to play") in page
        assert gettext("How to play") != "How to play"
    files = {path: person.get(path) for path in re.findall(r'(?:src|href)="(/(?:static|words)/[^"]+)"', page)}
    assert len(files) >= 8
    assert all(file.ok and "immutable" in file.headers["Cache-Control"] for file in files.values())
    assert any("Beaten to it!" in file.text for path, file in files.items() if path.startswith("/words/ru"))
    game = Game((site, site))
    make_moves(game.sockets)
    assert person.get(game.sockets[0].state["replay"]).ok


def test_metrics_need_their_token(keep, site):
    assert Person(site, Authorization="Bearer ").get("/metrics").status_code == 404
    watched = keep(Site(SPEED_METRICS_TOKEN="sesame"))
    game = Game((watched, watched))
    make_moves(game.sockets, 5)
    assert Person(watched, Authorization="Bearer wrong").get("/metrics").status_code == 404
    scraper = Person(watched, Authorization="Bearer sesame")

    def figures():
        return dict(re.findall(r"^speed_(\w+)\S* (\S+)$", scraper.get("/metrics").text, re.MULTILINE))

    wait_for(lambda: figures().get("moves_total") == "5.0", "the worker's report")
    assert {
        "tables": "1.0",
        "sockets": "2.0",
        "rooms": "1.0",
        "commit_seconds_count": "9.0",
    }.items() <= figures().items()


@pytest.mark.parametrize("name", ["requirements.txt", "requirements-dev.txt"])
def test_every_dependency_is_pinned(name):
    assert all("==" in line for line in (ROOT / name).read_text().splitlines())


def test_make_dev_serves_sockets_and_picks_up_edits(copy):
    site = Site()
    shutil.copy(ROOT / "Makefile", copy)
    (copy / "bin").mkdir()
    (copy / "run").rename(copy / "speedsite.py")
    (copy / "bin/speedsite").symlink_to(copy / "speedsite.py")
    site.command = lambda: ["make", "-C", copy, "-o", ".venv/.run", "dev", "BIN=bin", f"PORT={site.port}"]
    site.stop = site.kill

    def shows(path):
        with suppress(requests.ConnectionError):
            return "EDITED" in requests.get(site.url + path, timeout=30).text

    with site:
        assert Game((site, site)).sockets[0].state["phase"] == "playing"
        for file, old, path in (
            ("games/templates/games/parts/brand.html", "Speed", "/"),
            ("static/js/dom.js", "The page", "/static/js/dom.js"),
            ("static/css/site.css", ":root", "/static/css/site.css"),
            ("games/pages/public.py", "User-agent", "/robots.txt"),
        ):
            (copy / file).write_text((copy / file).read_text().replace(old, "EDITED"))
            # Until its first look at the files, the reloader takes any change for how they always were.
            wait_for(lambda path=path, file=file: shows(path) or (copy / file).touch() or time.sleep(1), file)
