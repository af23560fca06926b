"""Pairing two players who are both looking for a stranger. A search is an open socket's `Connection` row."""

from collections.abc import Sequence
from itertools import islice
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
    waiting = {id_: search.player for id_, search in searches.items() if search.is_waiting}
    rooms = _give_rooms(dict(islice(waiting.items(), 2 * _MOST_PAIRS)), now) if len(waiting) > 1 else {}
    return searches | {id_: searches[id_]._replace(room=room) for id_, room in rooms.items()}, list(rooms)


def count_others(player: str) -> int:
    """How many are looking for a stranger, besides this player."""
    waiting = cache.get_or_set("waiting", _players_waiting, 1) or set()
    return len(waiting - {player})


def _players_waiting() -> set[str]:
    return {search.player for search in read_searches().values() if search.is_waiting}


def _give_rooms(players: dict[str, str], now: int) -> dict[str, str]:
    """Takes the players, and returns the codes of their rooms, both by connection."""
    unpaired = Connection.objects.filter(id__in=players, found=None).select_for_update(skip_locked=True)
    with transaction.atomic():
        locked = set(unpaired.values_list("id", flat=True))
        queue = [id_ for id_ in players if id_ in locked]
        pairs = list(zip(queue[::2], queue[1::2], strict=False))
        rooms = open_rooms_for(
            [(players[first], players[second]) for first, second in pairs],
            Room.Kind.STRANGERS,
            # The first to come starts the clocks. If neither does, the job that runs them must.
            due_at=now + settings.SPEED_PATIENCE_MS,
        )
        found = {id_: room.code for pair, room in zip(pairs, rooms, strict=True) for id_ in pair}
        new_seat = Seat.objects.filter(room__in=set(found.values()), player=OuterRef("player"))
        Connection.objects.filter(id__in=found).update(found=Subquery(new_seat.values("room")))
    DailyCount.note("found", len(found))
    return found
