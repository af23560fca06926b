"""Pairing two players who are both looking for a stranger. A search is an open socket's `Connection` row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from ..deals import fresh_table
from ..engine.table import Mode
from ..limits import STRANGER_SEARCHES
from ..models import Connection, DailyCount, Room, StoredTable
from .opening import open_room

_MOST_PAIRS = 10  # in one transaction, since with SQLite the moves wait for it


class Search(NamedTuple):
    superseded: bool = False  # Its player has begun a newer one.
    room: str | None = None


def search_group(player: str) -> str:
    return f"search.{player}"


@transaction.atomic
def may_search(asking: Sequence[tuple[str, str]]) -> list[bool]:
    """For each player and address."""
    return [STRANGER_SEARCHES.take(player, address) for player, address in asking]


def pair_waiting(now: int) -> list[str]:
    """Pair some of those who wait, the longest waiting first, and return them. `now` is the tables' time."""
    waiting = list(_waiting().order_by("since").values_list("id", "player")[: 2 * _MOST_PAIRS])
    if len(waiting) < 2:
        return []
    # The cards are dealt before the lock is taken.
    terms = Room(kind=Room.Kind.STRANGERS).terms()
    tables = [fresh_table(Mode.ONLINE, terms=terms) for _ in waiting[1::2]]
    paired, rooms = list[str](), list[str]()
    with transaction.atomic():
        unpaired = Connection.objects.filter(id__in=dict(waiting), found=None).select_for_update(skip_locked=True)
        ours = set(unpaired.values_list("id", flat=True))
        still = [(id_, player) for id_, player in waiting if id_ in ours]
        for first, second, table in zip(still[::2], still[1::2], tables, strict=False):
            players = dict([first, second])
            room = open_room(*players.values(), table=table, kind=Room.Kind.STRANGERS)
            Connection.objects.filter(id__in=players).update(found=room.code)
            paired += players.values()
            rooms.append(room.code)
        # The first to come starts the clocks. If neither does, the job that runs them must.
        StoredTable.objects.filter(code__in=rooms).update(due_at=now + settings.SPEED_PATIENCE_MS)
    DailyCount.note("found", len(paired))
    return paired


def read_searches(connections: Sequence[str]) -> list[Search]:
    rows = _searches().filter(id__in=connections).values_list("id", "superseded", "found")
    found = {id_: Search(superseded, room) for id_, superseded, room in rows}
    return [found.get(connection, Search()) for connection in connections]


def count_others(player: str) -> int:
    """How many are looking for a stranger, besides this player."""
    waiting = cache.get_or_set("waiting", lambda: set(_waiting().values_list("player", flat=True)), 1) or set()
    return len(waiting - {player})


def _searches() -> QuerySet[Any]:
    """A player's newest search has their place."""
    searches = Connection.objects.live().filter(kind=Connection.Kind.SEARCH)
    later = Q(since__gt=OuterRef("since")) | Q(since=OuterRef("since"), id__gt=OuterRef("id"))
    return searches.annotate(superseded=Exists(searches.filter(later, player=OuterRef("player"))))


def _waiting() -> QuerySet[Any]:
    return _searches().filter(superseded=False, found=None)
