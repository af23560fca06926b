"""The admin's first page: is anyone playing, and is anything wrong?"""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta

from django.conf import settings

from ..models import Connection, DailyCount, Fact, Worker, clock
from . import counted_time

DAYS = 30
ROUNDS = {
    "computer": "Computer",
    "local": "One device",
    "daily": "Daily deal",
    "friends": "Friends",
    "strangers": "Strangers",
    "party": "Party matches",
}
OTHERS = {
    "rooms": "Rooms made",
    "accepted": "Invitations that led to a round",
    "parties": "Parties made",
    "found": "Searches that found someone",
    "alone": "Searches that found nobody",
}
_HEIGHT = 100  # of the chart's tallest bar


def overview() -> dict[str, object]:
    facts = dict(Fact.objects.filter(name__in=["errors", "backup"]).values_list("name", "value"))
    workers = list(Worker.objects.live())
    backup = facts.get("backup")
    return {
        "version": settings.SPEED_VERSION,
        "columns": [*ROUNDS.values(), *OTHERS.values()],
        "days": _days(),
        "players": Connection.objects.live().filter(seat__isnull=False).count(),
        "workers": len(workers),
        "failing": sorted({worker.failing for worker in workers} - {""}),
        "errors": [(datetime.fromtimestamp(at, UTC), cause) for at, cause in facts.get("errors", ())],
        "cleanup": cleanup_report(),
        "backed_up_at": datetime.fromisoformat(backup) if backup else None,
    }


def cleanup_report() -> dict[str, object]:
    report: dict[str, object] = {}
    if last := Fact.objects.filter(name="cleanup").values_list("value", flat=True).first():
        report.update(at=datetime.fromisoformat(last["at"]), deleted=last["deleted"])
    if (doubted := counted_time.doubted()) > counted_time.WORTH_SAYING:
        report.update(doubted=counted_time.in_words(doubted), doubt_days=counted_time.DOUBT_DAYS)
    return report


def _days() -> list[dict[str, object]]:
    """The newest first."""
    days = [clock.now().date() - timedelta(days=back) for back in range(DAYS)]
    counts: defaultdict[date, Counter[str]] = defaultdict(Counter)
    for day, name, count in DailyCount.objects.filter(day__in=days).values_list("day", "name", "count"):
        counts[day][name] = count
    rounds = {day: sum(counts[day][kind] for kind in ROUNDS) for day in days}
    return [
        {
            "day": day,
            "rounds": rounds[day],
            "counts": [counts[day][name] for name in (*ROUNDS, *OTHERS)],
            "x": (DAYS - 1 - back) * 28,
            "height": round(_HEIGHT * rounds[day] / max(1, *rounds.values())),
        }
        for back, day in enumerate(days)
    ]
