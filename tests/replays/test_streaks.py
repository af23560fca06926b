"""The daily deal across dates and time zones."""

from datetime import UTC, date, datetime, timedelta

import pytest

from games import deals
from games.models import DailyFinish, SaveSlot, clock
from games.replays import streaks

from .test_replays import KEY, ME, WIN, kept

pytestmark = pytest.mark.django_db
MONDAY = date(2026, 3, 2)


def finish(days, hour, zone):
    """At that hour of the player's own clock. `zone` is in hours, or None for a finish that an older release stored."""
    day = MONDAY + timedelta(days=days)
    at = None if zone is None else datetime(*day.timetuple()[:3], hour, tzinfo=UTC) - timedelta(hours=zone)
    return day, DailyFinish(day=day.isoformat(), at=at, zone=60 * (zone or 0))


@pytest.mark.parametrize(
    ("earlier", "later", "streak"),
    [
        pytest.param((0, 23, -8), (2, 0, -8), 0, id="a missed day"),
        pytest.param((0, 20, -8), (2, 20, 11), 1, id="over the date line"),
        pytest.param((0, 20, -8), (2, 1, 3), 1, id="east, overnight"),
        pytest.param((0, 20, -8), (3, 8, 11), 0, id="two days away"),
        pytest.param((0, 0, None), (2, 8, 11), 1, id="from dates in UTC to a morning in Sydney"),
        pytest.param((0, 0, None), (2, 0, None), 0, id="a missed day in UTC"),
    ],
)
def test_only_a_day_that_was_really_missed_ends_a_streak(earlier, later, streak):
    assert streaks.before(dict([finish(*earlier), finish(*later)]), finish(*later)[0]) == streak


@pytest.mark.parametrize(("hour", "days"), [(9, [1, 2]), (10, [1, 2, 3]), (12, [2, 3])])
def test_the_open_deals_are_the_dates_that_it_is_somewhere(monkeypatch, hour, days):
    monkeypatch.setattr(clock, "now", lambda: datetime(2026, 3, 2, hour, tzinfo=UTC))
    assert deals.open_days() == [f"2026-03-0{day}" for day in days]


def test_a_deal_is_hidden_from_anyone_who_may_still_play_it(client):
    client.cookies["speed_key"] = KEY
    paths = {
        day: kept(day, WIN, day=day).get_absolute_url() for day in (*deals.open_days(), "2020-01-01", "2020-01-02")
    }
    SaveSlot.objects.create(owner=ME, mode="computer", day="2020-01-02", state="")
    assert [day for day, path in paths.items() if "data-frames" in client.get(path).text] == ["2020-01-01"]
    assert {client.get(f"{path}summary/").status_code for path in paths.values()} == {404}
