"""Pairing two browsers that are both waiting."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db import transaction

from ..limits import SEARCHES, OverLimit
from ..models import DailyCount, Seeker, clock
from ..models.searches import POLL_SILENCE
from .opening import open_room

_ONE_SEARCH = timedelta(minutes=5)


def search_group(browser: str) -> str:
    return f"search.{browser}"


def line_up(browser: str, address: str, connection: str = "") -> None:
    """A browser's newest search has its place. `connection` is empty for a program that polls."""
    if not SEARCHES.take(address):
        raise OverLimit
    # A page that reconnects is still on the same search.
    if not Seeker.objects.filter(browser=browser, room=None, seen_at__gt=clock.now() - _ONE_SEARCH).exists():
        DailyCount.objects.add({"searches": 1})
    now, fields = clock.now(), ["since", "seen_at", "room", "connection"]
    seeker = Seeker(browser=browser, since=now, seen_at=now, connection=connection)
    Seeker.objects.bulk_create([seeker], update_conflicts=True, update_fields=fields, unique_fields=["browser"])


def pair_waiting() -> list[str]:
    """Pair those who wait on sockets, the longest waiting first. Returns their browsers."""
    waiting = Seeker.objects.waiting().order_by("since").values_list("browser", flat=True)
    paired: list[str] = []
    # Counted first, since with SQLite even a transaction that finds nothing holds up the moves.
    for _ in range(waiting.count() // 2):
        with transaction.atomic():
            if len(pair := list(waiting.select_for_update(skip_locked=True)[:2])) == 2:
                give_room(pair)
                paired += pair
    return paired


def give_room(browsers: Collection[str]) -> str:
    room = open_room(*browsers, strangers=True)
    Seeker.objects.filter(browser__in=browsers).update(room=room)
    DailyCount.objects.add({"found": len(browsers)})
    return room.code


def rooms_found(connections: Iterable[str]) -> dict[str, str | None]:
    """A connection that is left out has lost its place to a newer one."""
    return dict(Seeker.objects.filter(connection__in=connections).values_list("connection", "room"))


def count_waiting() -> int:
    return Seeker.objects.waiting(polled_since=clock.now() - POLL_SILENCE).count()
