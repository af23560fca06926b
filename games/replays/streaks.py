"""Days in a row on which a player finished the daily deal."""

from datetime import UTC, date, datetime, time, timedelta

from ..models import DailyFinish, Replay, clock
from . import progress

_DAY = timedelta(days=1)
_DATE_LINE = 12 * 60  # minutes


def finishes_of(player: str) -> dict[date, DailyFinish]:
    unread = progress.unread(Replay.objects.filter(first_player=player).exclude(day="")).only("day", "finished_at")
    finishes = [DailyFinish(day=each.day, at=each.finished_at) for each in unread]
    finishes += DailyFinish.objects.filter(player=player)
    return {date.fromisoformat(each.day): each for each in finishes}


def before(finishes: dict[date, DailyFinish], day: date) -> int:
    """The streak that finishing this day's deal adds to."""
    count = 0
    later = finishes.get(day) or DailyFinish(at=clock.now())
    while True:
        day -= _DAY
        if day not in finishes:
            day -= _DAY
            if day not in finishes or not _travelled(finishes[day], later):
                return count
        count += 1
        later = finishes[day]


def _travelled(earlier: DailyFinish, later: DailyFinish) -> bool:
    """A date that was skipped by going east is no missed day. Nor is one that had not ended by the old clock."""
    midnight = datetime.combine(date.fromisoformat(earlier.day) + 2 * _DAY, time(), UTC)
    in_time = later.at is not None and later.at < midnight - timedelta(minutes=earlier.zone)
    return in_time or later.zone - earlier.zone >= _DATE_LINE
