"""The automatic cleanup deletes only what has also expired by the time that the site has counted."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from games import limits
from games.housekeeping import cleanup, counted_time
from games.models import Quota, Replay, Room, clock
from games.rooms.opening import open_room
from speedsite import upgrade
from tests.clients import Game
from tests.harness.servers import Site, wait_for
from tests.hosting.test_failover import shifted

DAY, YEARS = timedelta(days=1), timedelta(days=1500)


class Machine:
    """Its date, and the steady clock of the site's process on it."""

    def __init__(self):
        self.date, self.steady = clock.now(), 0

    def set_date(self, by):
        self.date += by

    def run(self, length=timedelta(minutes=10)):
        self.date += length
        self.steady += length.total_seconds()
        Quota.objects.filter(name__startswith="cleanup").delete()  # so that it is due
        cleanup.clean_up_if_due()

    def restart(self):
        counted_time._counted_at = None
        self.run(timedelta())


@pytest.fixture
def machine(db, monkeypatch):
    machine = Machine()
    monkeypatch.setattr("django.utils.timezone.now", lambda: machine.date)
    monkeypatch.setattr(counted_time, "time", SimpleNamespace(monotonic=lambda: machine.steady))
    monkeypatch.setattr(counted_time, "_counted_at", None)
    counted_time.believe()
    machine.restart()
    open_room("a")
    Replay.objects.create(id="round", format=1)
    return machine


def kept():
    return Room.objects.count(), Replay.objects.count()


def test_a_leap_is_doubted_for_seven_days_of_running_across_restarts(machine, caplog):
    machine.set_date(YEARS)
    machine.run()
    for _ in range(6):
        machine.run(DAY)
        machine.restart()
    assert kept() == (1, 1)
    assert sum("1500 days further on" in message for message in caplog.messages) == 1
    machine.run(DAY + timedelta(hours=2))
    assert kept() == (0, 0)


def test_what_expires_by_the_counted_time_still_goes(machine):
    machine.run(6 * DAY)
    machine.set_date(YEARS)
    machine.run()
    assert kept() == (1, 1)
    machine.run(DAY)
    assert kept() == (0, 1)


def test_each_leap_waits_its_own_week(machine):
    machine.set_date(DAY)
    machine.restart()
    machine.run(6.9 * DAY)
    machine.set_date(YEARS)
    machine.run()
    machine.run(DAY)
    assert kept() == (0, 1)


def test_many_small_leaps_are_no_more_believed_than_one(machine):
    for _ in range(9):
        machine.set_date(DAY)
        machine.restart()
    assert kept() == (1, 1)


def test_a_date_that_is_put_right_is_never_believed(machine):
    machine.set_date(YEARS)
    machine.run()
    machine.set_date(-YEARS)
    machine.run()
    assert counted_time.doubted() < timedelta(hours=1)
    machine.run(8 * DAY)
    assert kept() == (0, 1)


def test_the_operator_is_told_and_can_vouch_for_the_date(machine, client, admin_user):
    machine.set_date(YEARS)
    client.force_login(admin_user)
    for page in ("/admin/", "/admin/games/room/"):
        assert "1500 days further on" in client.get(page).text
    client.post("/admin/games/room/delete-expired/")
    upgrade.note_done()  # Another test may have emptied the database, and with it the note of its version.
    call_command("cleanup", "--dry-run")
    machine.run()
    assert kept() == (1, 1)
    call_command("cleanup")
    assert (kept(), "further on" in client.get("/admin/").text) == ((0, 0), False)


def test_hashes_of_addresses_do_not_wait_for_a_doubted_date(machine):
    limits.SIGN_INS.take("an address")
    machine.set_date(DAY)
    machine.restart()
    assert not Quota.objects.filter(name__contains="an address").exists()


@pytest.mark.slow
def test_a_real_site_that_starts_years_later_keeps_everything_and_says_why(keep):
    site = keep(Site())
    game = Game((site, site))
    site.kill()
    cleanups = site.log.count("Cleanup deleted")
    site.env |= shifted(site.folder, int(YEARS.total_seconds()))[1]
    site.start()
    wait_for(lambda: site.log.count("Cleanup deleted") > cleanups, "the cleanup")
    assert "1500 days further on" in site.log
    assert game.rejoin(0).state["phase"] == "paused"
