"""Days in a row on which a player finished the daily deal."""

from datetime import UTC, date, datetime, time, timedelta

from ..models import DailyFinish, Replay, clock
from . import progress

_DAY = timedelta(days=1)
_DATE_LINE = 12 * 60  # minutes


def finishes_of(player: str) -> dict[date, DailyFinish]:
    unread = progress.unread(Replay.objects.filter(first_player=player).exclude(day="")).only("day", "finished_at")
    known = DailyFinish.objects.filter(player=player).order_by("-day")[:9999]
    every = [*(DailyFinish(day=each.day, at=each.finished_at, zone=0) for each in unread[:99]), *known]
    return {date.fromisoformat(each.day): each for each in every}


def before(finishes: dict[date, DailyFinish], day: date) -> int:
    """The streak that finishing this day's deal adds to."""
    count, later = 0, finishes.get(day) or DailyFinish(at=clock.now(), zone=0)
    while True:
        day -= _DAY
        if day not in finishes:
            day -= _DAY
            if day not in finishes or not _travelled(finishes[day], later):
                return count
        count, later = count + 1, finishes[day]


def _travelled(earlier: DailyFinish, later: DailyFinish) -> bool:
    """A date that was skipped by going east is no missed day. Nor is one that had not ended by the old clock."""
    midnight = datetime.combine(date.fromisoformat(earlier.day) + 2 * _DAY, time(), UTC)
    in_time = later.at is not None and later.at < midnight - timedelta(minutes=earlier.zone)
    return in_time or later.zone - earlier.zone >= _DATE_LINE
