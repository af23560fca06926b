"""Pairing two players who are both looking for a stranger. A search is an open socket's `Connection` row."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import OuterRef, Subquery

from ..limits import STRANGER_SEARCHES
from ..models import Connection, DailyCount, Room, Seat
from .opening import open_rooms_for

_MOST_PAIRS = 20  # in one transaction, since with SQLite the moves wait for it


class Search(NamedTuple):
    player: str
    superseded: bool  # Its player has begun a newer one.
    room: str | None

    @property
    def is_waiting(self) -> bool:
        return not (self.superseded or self.room)


@transaction.atomic
def may_search(asking: Sequence[tuple[str, str]]) -> list[bool]:
    """For each player and address."""
    return [STRANGER_SEARCHES.take(player, address) for player, address in asking]


def read_searches() -> dict[str, Search]:
    """By connection, the oldest first. A player's newest search has their place."""
    searches = Connection.objects.live().filter(kind=Connection.Kind.SEARCH).order_by("since", "id")
    rows = list(searches.values_list("id", "player", "found"))
    newest = {player: id_ for id_, player, _ in rows}
    return {id_: Search(player=player, superseded=newest[player] != id_, room=room) for id_, player, room in rows}


def pair_waiting(now: int) -> tuple[dict[str, Search], list[str]]:
    """Pair some of those who wait, the longest waiting first. `now` is the tables' time.

    Returns all searches as they then are, and the connections that it has paired.
    """
    searches = read_searches()
    waiting = [id_ for id_, search in searches.items() if search.is_waiting][: 2 * _MOST_PAIRS]
    pairs = list(zip(waiting[::2], waiting[1::2], strict=False))
    rooms = _give_rooms(pairs, searches, now) if pairs else {}
    return searches | {id_: searches[id_]._replace(room=room) for id_, room in rooms.items()}, list(rooms)


def count_others(player: str) -> int:
    """How many are looking for a stranger, besides this player."""
    waiting = cache.get_or_set("waiting", _players_waiting, 1) or set()
    return len(waiting - {player})


def _players_waiting() -> set[str]:
    return {search.player for search in read_searches().values() if search.is_waiting}


def _give_rooms(pairs: list[tuple[str, str]], searches: dict[str, Search], now: int) -> dict[str, str]:
    """Each connection's room. There are none if one of them has just gone, or another worker has one in hand."""
    ids = [id_ for pair in pairs for id_ in pair]
    connections = Connection.objects.filter(id__in=ids)
    unpaired = connections.filter(found=None).select_for_update(skip_locked=True)
    locked = Connection.objects.filter(id__in=unpaired.values("id"))
    with transaction.atomic():
        if locked.count() < len(ids):
            return {}
        rooms = open_rooms_for(
            [(searches[first].player, searches[second].player) for first, second in pairs],
            Room.Kind.STRANGERS,
            # The first to come starts the clocks. If neither does, the job that runs them must.
            due_at=now + settings.SPEED_PATIENCE_MS,
        )
        new_seat = Seat.objects.filter(room__in=rooms, player=OuterRef("player"))
        connections.update(found=Subquery(new_seat.values("room")))
    DailyCount.note("found", len(ids))
    return {id_: room for pair, room in zip(pairs, rooms, strict=True) for id_ in pair}
