import runpy
import shutil
import socket
import tomllib

import pytest
from django.core.management import CommandError, call_command

from speedsite import cli, environment
from tests.clients import Person
from tests.harness.servers import ROOT, Site, free_port


def refusal(*arguments, **settings):
    site = Site(**settings)
    done = site.run(*arguments)
    shutil.rmtree(site.folder)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def read_settings():
    return runpy.run_path(str(ROOT / "speedsite/settings.py"), run_name="speedsite.settings_again")


def refused_here(*arguments):
    """In this process, which is far quicker."""
    with pytest.raises(CommandError) as refused:
        call_command(*arguments)
    return str(refused.value)


def test_the_version_is_the_packages_and_needs_no_settings(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["speedsite", "--version"])
    cli.main()
    assert capsys.readouterr().out == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] + "\n"


def test_it_prints_its_address_and_debug_is_off(site):
    assert f"Speed is at {site.url}/" in site.log
    assert "There is no such page" in Person(site).get("/nowhere/").text


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in refused_here("serve", "--port", str(port))


def test_several_workers_need_redis():
    assert "needs Redis" in refused_here("serve", "--workers", "2")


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
        ("SPEED_CLIENT_IP_HEADER", "Fly-Client-IP: 1"),
        ("SPEED_DATA_DIR", "/dev/null/data"),
        ("SPEED_DATA_DIR", '"/srv/speed'),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/speed"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "hunter2@127.0.0.1"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1?colour=red"),
    ],
)
def test_a_wrong_setting_is_named_and_no_password_is_shown(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(environment.WrongSetting, match=name) as wrong:
        read_settings()
    assert "hunter2" not in str(wrong.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SPEED_COUNTDOWN_MS", "soon"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1:{closed}/speed"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{closed}"),
    ],
)
def test_the_start_ends_with_a_sentence_that_names_the_setting(name, value):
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
        ("https://PR--speed.example", "https://pr--speed.example"),
        ("https://pr--7.spaß.example", "https://pr--7.xn--spa-7ka.example"),
        ("https://a.example.", "https://a.example"),
        ("http://[0:0::1]:8000", "http://[::1]:8000"),
        ("http://192.0.2.7", "http://192.0.2.7"),
    ],
)
def test_a_public_address_is_spelt_as_browsers_spell_it(monkeypatch, typed, origin):
    monkeypatch.setenv("SPEED_PUBLIC_URL", typed)
    assert environment.public_url() == origin


def test_a_wrong_position_file_is_explained(tmp_path, db):
    assert "Cannot read" in refused_here("room", "--position", str(tmp_path / "none.json"))
    (tmp_path / "empty.json").write_text("{}")
    assert '"hands" is missing' in refused_here("room", "--position", str(tmp_path / "empty.json"))


def test_the_arena_reports_each_pair_with_an_interval(capsys):
    call_command("arena", "--rounds", "20")
    lines = capsys.readouterr().out.splitlines()
    assert {"medium against easy", "hard against easy", "hard against medium"} <= {line.split(":")[0] for line in lines}
    assert all("95% interval" in line for line in lines)


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_settings_that_kept_their_quotes_are_read_as_they_were_meant(monkeypatch, tmp_path):
    monkeypatch.setenv("SPEED_DATA_DIR", f'"{tmp_path}/speed"')
    monkeypatch.setenv("SPEED_METRICS_TOKEN", "'sesame'")
    monkeypatch.setenv("SPEED_DEBUG", '"No"')
    monkeypatch.setenv("SPEED_PATIENCE_MS", ' "9000"\r')
    read = read_settings()
    assert (read["SPEED_DATA_DIR"], read["SPEED_METRICS_TOKEN"]) == (tmp_path / "speed", "sesame")
    assert (read["DEBUG"], read["SPEED_PATIENCE_MS"]) == (False, 9000)


def test_the_default_of_trusted_proxies_can_be_typed_as_the_docs_show_it(monkeypatch):
    monkeypatch.delenv("SPEED_TRUSTED_PROXIES", raising=False)
    default = environment.trusted_proxies()
    monkeypatch.setenv("SPEED_TRUSTED_PROXIES", "Loopback")
    assert environment.trusted_proxies() == default
