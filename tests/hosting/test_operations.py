"""The procedures of docs/hosting.md, taken from that page and run as they are written."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.utils.crypto import salted_hmac

from speedsite import set_up
from speedsite.file_modes import keep_files_private
from tests.clients import Game, Person, cards_of, make_moves, sql
from tests.harness.servers import ROOT, SPEEDSITE, Redis, Site, wait_for


def follow(site, heading, **variables):
    """Runs the indented commands under a heading."""
    section = re.split(r"\n#+ ", (ROOT / "docs/hosting.md").read_text().split(f"# {heading}\n")[1])[0]
    script = "\n".join(re.findall(r"^    (.*)", section, re.MULTILINE))
    assert script
    path = os.pathsep.join([str(Path(SPEEDSITE).parent), *variables.pop("PATH", ()), os.environ["PATH"]])
    env = site.env | variables | {"PATH": path}
    return subprocess.run(["sh", "-ec", script], env=env, cwd=site.folder, capture_output=True, text=True)


def must(done):
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("with_redis", [False, True])
def test_a_backup_is_restored_over_a_database_that_crashed(keep, with_redis):
    site = keep(Site(REDIS_URL=keep(Redis()).url if with_redis else ""))
    game = Game((site, site))
    before = cards_of(game.sockets[0].state)
    game.sockets[0].ask("pause")
    seq = game.sockets[0].state["seq"]
    wait_for(lambda: sql(site, "SELECT 1 FROM games_storedtable WHERE seq >= ?", seq), "the checkpoint")
    must(follow(site, "Back up SQLite"))
    assert "is running" in follow(site, "Restore SQLite").stderr
    later = Game((site, site))
    make_moves(later.sockets, 20)
    site.kill()
    key = (site.folder / "data/secret_key").read_text()
    (site.folder / "data/secret_key").unlink()
    if with_redis:
        url, site.env["REDIS_URL"] = site.env["REDIS_URL"], ""
        must(follow(site, "Restore SQLite"))
        site.env["REDIS_URL"] = url
        with pytest.raises(RuntimeError, match="claim_redis"):
            site.start()
    wait_for(lambda: follow(site, "Restore SQLite").returncode == 0, "the dead worker's lease to end")
    site.start()
    assert sql(site, "PRAGMA integrity_check") == [("ok",)]
    assert cards_of(game.rejoin(0).state) == before
    assert later.people[0].get(later.path).status_code == 404
    assert (site.folder / "data/secret_key").read_text() == key


def test_neither_command_can_be_got_wrong(monkeypatch):
    site = Site()
    must(site.run("backup", "good"))
    database = site.folder / "data/speed.sqlite3"
    before = database.read_bytes()
    (site.folder / "cut").write_bytes((site.folder / "good").read_bytes()[:20_000])
    (site.folder / "notes").write_text("not to be lost")
    monkeypatch.chdir(site.folder)
    monkeypatch.setattr(set_up, "sqlite_file", database.resolve)
    for command, file in [
        *(("backup", each) for each in ("data/speed.sqlite3", "data/speed.sqlite3-wal", "notes", "data", "no/where")),
        *(("restore", each) for each in ("data/speed.sqlite3", "cut", "notes", "missing", "data")),
    ]:
        with pytest.raises(CommandError, match=file):
            call_command(command, file)
    assert (database.read_bytes(), (site.folder / "notes").read_text()) == (before, "not to be lost")


def test_files_are_private_also_those_of_an_earlier_release_and_no_copy_has_an_address(keep):
    site = Site(SPEED_RATE_LIMITS="on")
    data = site.folder / "data"
    (data / "secret_key").write_text("an old key")
    for path, mode in ((data, 0o755), (data / "speed.sqlite3", 0o644), (data / "secret_key", 0o644)):
        path.chmod(mode)
    site.options["umask"] = 0
    game = Game((keep(site), site))
    [(address,)] = wait_for(lambda: sql(site, "SELECT DISTINCT address FROM games_connection"), "the sockets' rows")
    assert sql(site, "SELECT 1 FROM games_quota WHERE name LIKE ?", f"%{address}")
    assert address != salted_hmac("address", "127.0.0.1", "an old key", algorithm="sha256").hexdigest()[:32]
    must(site.run("backup", "copy"))
    assert address.encode() not in (site.folder / "copy").read_bytes()
    assert game.code.encode() in (site.folder / "copy").read_bytes()
    files = [site.folder / "copy", data / "secret_key", *data.glob("speed.sqlite3*")]
    assert (data.stat().st_mode & 0o777, {each.stat().st_mode & 0o777 for each in files}) == (0o700, {0o600})


def test_a_folder_that_others_share_is_left_open(settings, tmp_path):
    settings.SPEED_DATA_DIR = tmp_path
    tmp_path.chmod(0o1777)
    (tmp_path / "secret_key").touch(0o644)
    umask = os.umask(0)
    try:
        keep_files_private()
    finally:
        os.umask(umask)
    assert (tmp_path.stat().st_mode & 0o7777, (tmp_path / "secret_key").stat().st_mode & 0o777) == (0o1777, 0o600)


def test_git_ignores_the_data_its_copies_and_its_secrets():
    names = ["speed.sqlite3", "speed.sqlite3-wal", "speed.sqlite3.before-restore-1", "speed-backup.sqlite3"]
    names += ["anywhere/secret_key", "speed.dump", "deploy/speed.dump", "speed.sql", "site.json", "deploy/.env"]
    assert subprocess.check_output(["git", "check-ignore", *names], cwd=ROOT, text=True).split() == names


def test_postgres_is_restored_from_a_dump_that_lacks_a_later_releases_tables(keep, postgres):
    site = keep(Site(DATABASE_URL=postgres.migrated_database(), REDIS_URL=keep(Redis()).url, SPEED_RATE_LIMITS="on"))
    game = Game((site, site))
    before = cards_of(game.sockets[0].state)
    [(address,)] = wait_for(lambda: sql(site, "SELECT DISTINCT address FROM games_connection"), "the sockets' rows")
    must(follow(site, "Back up PostgreSQL", PATH=[str(postgres.programs)]))
    assert (site.folder / "speed.dump").stat().st_mode & 0o777 == 0o600
    sql(site, "CREATE TABLE of_a_later_release (room varchar REFERENCES games_room)")
    later = Person(site).open_room()
    site.stop()
    must(follow(site, "Restore PostgreSQL", PATH=[str(postgres.programs)]))
    assert address not in (site.folder / "speed.sql").read_text()
    site.start()
    assert (cards_of(game.rejoin(0).state), Person(site).get(later).status_code) == (before, 404)


def test_a_site_moves_to_postgres_with_its_seats_replays_and_staff(keep, postgres):
    site = keep(Site())
    finished, game, maker = Game((site, site)), Game((site, site)), Person(site)
    make_moves(finished.sockets)
    make_moves(game.sockets, 5)
    path = maker.open_room()
    host = maker.sit(path)
    for _ in range(3):
        Person(site).sit(path).close()
        host.until(guest="freeable")
        host.ask("free_seat")
    maker.signed_in()
    group = "g = Group.objects.create(name='staff'); g.permissions.add(Permission.objects.get(codename='view_room'))"
    must(site.run("shell", "-c", f"{group}; User.objects.get().groups.add(g)"))
    site.stop()
    must(follow(site, "Move from SQLite to PostgreSQL", NEW_DATABASE=(url := postgres.new_database())))
    site.env["DATABASE_URL"] = url
    site.start()
    assert Person(site).sit(path).state["seat"] == 1
    assert cards_of(game.sockets[1].state) == cards_of(game.rejoin(1).state)
    assert game.people[0].get(finished.sockets[0].state["replay"]).ok
    granted = "SELECT codename FROM auth_group_permissions JOIN auth_permission p ON p.id = permission_id"
    assert sql(site, granted) == [("view_room",)]
