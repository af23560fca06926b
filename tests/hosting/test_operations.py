"""The procedures of docs/hosting.md, taken from that page and run as they are written."""

import os
import re
import subprocess
from pathlib import Path

import pytest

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
    site.stop()
    site.start()
    must(follow(site, "Back up SQLite"))
    assert "is running" in follow(site, "Restore SQLite").stderr
    later = Game((site, site))
    make_moves(later.sockets, 20)
    site.kill()
    key = (site.folder / "data/secret_key").read_text()
    (site.folder / "data/secret_key").unlink()
    wait_for(lambda: follow(site, "Restore SQLite").returncode == 0, "the dead worker's lease to end")
    site.start()
    assert sql(site, "PRAGMA integrity_check") == [("ok",)]
    assert cards_of(game.rejoin(0).state) == before
    assert later.people[0].get(later.path).status_code == 404
    assert (site.folder / "data/secret_key").read_text() == key


def test_neither_command_can_be_got_wrong(keep):
    site = keep(Site())
    path = Person(site).open_room()
    site.stop()
    must(site.run("backup", "good"))
    (site.folder / "cut").write_bytes((site.folder / "good").read_bytes()[:20_000])
    (site.folder / "notes").write_text("not to be lost")
    for command, file in [
        *(("backup", each) for each in ("data/speed.sqlite3", "data/speed.sqlite3-wal", "notes", "data", "no/where")),
        *(("restore", each) for each in ("data/speed.sqlite3", "cut", "notes", "missing", "data")),
    ]:
        done = site.run(command, file)
        assert (done.returncode, file in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
    site.start()
    assert Person(site).get(path).ok
    assert (site.folder / "notes").read_text() == "not to be lost"


def test_postgres_is_restored_from_a_dump_that_was_made_before_an_upgrade(keep, postgres, released):
    site = keep(Site(program=released, DATABASE_URL=postgres.new_database(), REDIS_URL=keep(Redis()).url))
    game = Game((site, site))
    before = cards_of(game.sockets[0].state)
    site.stop()
    must(follow(site, "Back up PostgreSQL", PATH=[str(postgres.programs)]))
    site.program = SPEEDSITE
    site.start()
    sql(site, "CREATE TABLE of_a_later_release (room varchar REFERENCES games_room)")
    later = Person(site).open_room()
    site.stop()
    must(follow(site, "Restore PostgreSQL", PATH=[str(postgres.programs)]))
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


def test_in_a_rolling_upgrade_each_release_serves_the_others_files(keep, postgres, next_release):
    settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": keep(Redis()).url}
    old = keep(Site(**settings))
    beside = keep(Site(program=next_release, **settings, SPEED_DATA_DIR=old.env["SPEED_DATA_DIR"]))
    people = [Person(site) for site in (old, beside, keep(Site(program=next_release, **settings)))]
    files = {path for each in people for path in re.findall(r'"(/static/(?:css|js)/[^"]+)"', each.get("/").text)}
    assert sum("css/table." in path for path in files) == 2
    assert all(person.get(path).ok for person in people for path in files)
    assert "immutable" not in people[0].get("/words/en.0123456789ab.js").headers["Cache-Control"]
