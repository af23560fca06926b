"""An upgrade is stop, install, start: from each released commit, on one process and hosted."""

import re
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.db.migrations.recorder import MigrationRecorder

from games.models import Fact
from speedsite import VERSION, schema
from tests.clients import Game, Person, cards_of, make_moves, sql, start
from tests.harness.releases import LATEST_RELEASE, RELEASES
from tests.harness.servers import SPEEDSITE, Redis, Site, wait_for
from tests.hosting.test_set_ups import refusal

FIRST_RELEASE = next(iter(RELEASES.values()))  # It has no parties.


@pytest.fixture
def old_site(keep, postgres, release):
    def started(commit, hosted):
        settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": keep(Redis()).url} if hosted else {}
        return keep(Site(program=release(commit), **settings))

    return started


def party_under_way(host, people):
    """Returns its path, and the host's match."""
    party = host.post("/parties/").headers["Location"]
    sockets = [person.come_to(party, f"Member {number}") for number, person in enumerate(people)]
    host.post(f"{party}start/")
    match = wait_for(lambda: sockets[0].receive().get("match"), "the first stage")
    return party, match


def link_devices(first, second):
    link = re.search(r"/link/[\w-]+/", first.post("/link/").text)[0]
    assert second.post(link).status_code < 400


@pytest.mark.parametrize("hosted", [False, True], ids=["embedded", "hosted"])
@pytest.mark.parametrize("commit", RELEASES.values(), ids=RELEASES)
def test_everything_opens_whole(old_site, commit, hosted):
    site = old_site(commit, hosted)
    over, game = Game((site, site)), Game((site, site))
    make_moves(over.sockets)
    make_moves(game.sockets, 7)
    host, phone = game.people[0], Person(site)
    save = host.sit("/local/")
    start(save)
    make_moves([save], 3)
    if commit != FIRST_RELEASE:
        party, match = party_under_way(host, [*game.people, *over.people])
    if commit == LATEST_RELEASE:
        link_devices(over.people[0], phone)
    before = game.sockets[1].state
    if commit == LATEST_RELEASE:
        site.kill()  # It leaves a lease, and with Redis tables that are ahead of the database.
    else:
        site.stop()
    site.install(SPEEDSITE)
    site.start()

    state = game.rejoin(1).state
    assert (cards_of(state), state["seat"], state["phase"]) == (cards_of(before), 1, "paused")
    assert cards_of(host.sit("/local/").state) == cards_of(save.state)
    replay = over.sockets[0].state["replay"]
    assert over.people[0].get(replay).ok
    assert replay in over.people[0].get("/rounds/").text
    if commit != FIRST_RELEASE:
        assert host.connect(party).receive()["match"] == match
        assert host.sit(match).state["seat"] is not None
        assert "Member 3" in host.get(party).text
    if commit == LATEST_RELEASE:
        assert replay in phone.get("/rounds/").text
        assert phone.sit(over.path).state["seat"] == 0
    game.rejoin(0)
    start(*game.sockets)
    make_moves(game.sockets)
    assert game.sockets[0].state["phase"] == "finished"
    assert len(list((site.folder / "data").glob("before-*"))) == (0 if hosted else 1)


def test_the_backup_that_it_takes_is_the_way_back(old_site, released):
    site = old_site(LATEST_RELEASE, hosted=False)
    game = Game((site, site))
    make_moves(game.sockets, 7)
    site.stop()
    site.install(SPEEDSITE)
    backup = re.search(r"backed up to (\S+)\.\n", site.run("migrate").stdout)[1]
    assert Path(backup).stat().st_mode & 0o777 == 0o600
    assert site.run("restore", backup).returncode == 0
    site.program = released
    site.start()
    assert cards_of(game.sockets[1].state) == cards_of(game.rejoin(1).state)


@pytest.mark.parametrize(("commit", "hosted"), [(LATEST_RELEASE, True), (FIRST_RELEASE, False)])
def test_nothing_is_migrated_while_an_older_server_runs(old_site, commit, hosted):
    old = old_site(commit, hosted)
    game, applied = Game((old, old)), sql(old, "SELECT count(*) FROM django_migrations")
    new = Site(**{name: old.env[name] for name in (("DATABASE_URL", "REDIS_URL") if hosted else ("SPEED_DATA_DIR",))})
    assert "Stop `speedsite serve` on every machine" in refusal(new)
    if hosted:
        del new.env["REDIS_URL"]  # as when the migration is a deploy's own step, with the database's address alone
        assert "Stop `speedsite serve` on every machine" in refusal(new, "migrate")
    assert sql(old, "SELECT count(*) FROM django_migrations") == applied
    make_moves(game.sockets)
    assert game.sockets[0].state["phase"] == "finished"


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_the_next_release_does_not_migrate_beside_this_one_though_it_is_idle(keep, postgres, copy, database):
    site = keep(Site(DATABASE_URL=postgres.migrated_database() if database == "postgres" else ""))
    (copy / "speedsite/__init__.py").write_text('VERSION = "99.0.0"\n')
    site.program = str(copy / "run")
    assert "Stop `speedsite serve` on every machine" in refusal(site, "migrate")
    site.stop()
    assert site.run("migrate").returncode == 0
    site.install(SPEEDSITE)
    assert f"upgraded by Speed 99.0.0, and this is {VERSION}" in refusal(site)


def test_a_migration_that_this_release_lacks_is_newer_data_too(db):
    assert schema.is_current()
    MigrationRecorder.Migration.objects.create(app="games", name="9999_later")
    with pytest.raises(CommandError, match="a later Speed"):
        schema.require_current()


def test_an_earlier_version_is_an_upgrade_even_with_no_migration(db):
    Fact("version", "1.9.0").save()
    assert not schema.is_current()
