import shutil
import socket

import pytest

from speedsite import environment
from tests.clients import Person
from tests.harness.servers import Site, free_port


def refusal(*arguments, **settings):
    site = Site(**settings)
    done = site.run(*arguments)
    shutil.rmtree(site.folder)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_it_prints_its_address_and_debug_is_off(site):
    assert f"Speed is at {site.url}/" in site.log
    assert "There is no such page" in Person(site).get("/nowhere/").text


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in refusal("serve", "--port", str(port))


def test_several_workers_need_redis():
    assert "needs Redis" in refusal("serve", "--workers", "2")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SPEED_COUNTDOWN_MS", "soon"),
        ("SPEED_COUNTDOWN_MS", "-1"),
        ("SPEED_RATE_LIMITS", "maybe"),
        ("SPEED_PUBLIC_URL", "speed.example.org"),
        ("SPEED_PUBLIC_URL", "https://example.org/speed"),
        ("SPEED_PUBLIC_URL", "https://a.example,b.example"),
        ("SPEED_TRUSTED_PROXIES", "nginx"),
        ("SPEED_DATA_DIR", "/dev/null/data"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/speed"),
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1:{closed}/speed"),
        ("REDIS_URL", "hunter2@127.0.0.1"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{closed}"),
    ],
)
def test_a_wrong_setting_is_named_and_no_password_is_shown(name, value):
    message = refusal("serve", "--port", "0", **{name: value.format(closed=free_port())})
    assert name in message
    assert "hunter2" not in message


@pytest.mark.parametrize(
    "host",
    ["a.example;b", "*.example", ".example", "a..example", "a_b.example", "-a.example", "a\tb", "1.2.3", "a:0", ""],
)
def test_a_public_address_that_no_host_could_have_is_refused(monkeypatch, host):
    monkeypatch.setenv("SPEED_PUBLIC_URL", f"https://{host}")
    with pytest.raises(environment.WrongSetting, match="SPEED_PUBLIC_URL"):
        environment.public_url()


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://spaß.example", "https://xn--spa-7ka.example"),
        ("HTTPS://Скорость.РФ:443/", "https://xn--j1aiahceh4f.xn--p1ai"),
        ("https://a.example.", "https://a.example"),
        ("http://[0:0::1]:8000", "http://[::1]:8000"),
        ("http://192.0.2.7", "http://192.0.2.7"),
    ],
)
def test_a_public_address_is_spelt_as_browsers_spell_it(monkeypatch, typed, origin):
    monkeypatch.setenv("SPEED_PUBLIC_URL", typed)
    assert environment.public_url() == origin


def test_a_wrong_position_file_is_explained(tmp_path):
    assert "Cannot read" in refusal("room", "--position", str(tmp_path / "none.json"))
    (tmp_path / "empty.json").write_text("{}")
    assert '"hands" is missing' in refusal("room", "--position", str(tmp_path / "empty.json"))


def test_the_arena_reports_each_pair_with_an_interval(site):
    lines = site.run("arena", "--rounds", "20").stdout.splitlines()
    assert [line.split(":")[0] for line in lines] == ["medium against easy", "hard against easy", "hard against medium"]
    assert all("95% interval" in line for line in lines)


def test_the_migrations_match_the_models(site):
    assert site.run("makemigrations", "--check", "--dry-run").returncode == 0
