"""Pairing two players who are both looking for a stranger. A search is an open socket's `Connection` row."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db import transaction

from ..deals import fresh_table
from ..engine.table import Mode
from ..limits import STRANGER_SEARCHES
from ..models import Connection, DailyCount, Room, StoredTable
from .opening import open_room

_MOST_PAIRS = 20  # in one pass, so that on a slow disk the first are told before the last are paired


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
    searches, paired = read_searches(), list[str]()
    waiting = [id_ for id_, search in searches.items() if search.is_waiting][: 2 * _MOST_PAIRS]
    for pair in zip(waiting[::2], waiting[1::2], strict=False):
        if room := _give_room({id_: searches[id_].player for id_ in pair}, now):
            searches |= {id_: searches[id_]._replace(room=room) for id_ in pair}
            paired += pair
    return searches, paired


def count_others(player: str) -> int:
    """How many are looking for a stranger, besides this player."""
    waiting = cache.get_or_set("waiting", _players_waiting, 1) or set()
    return len(waiting - {player})


def _players_waiting() -> set[str]:
    return {search.player for search in read_searches().values() if search.is_waiting}


def _give_room(players: dict[str, str], now: int) -> str | None:
    """To two players, by their connections. With SQLite the moves wait for this transaction, so it is one pair's."""
    table = fresh_table(Mode.ONLINE, terms=Room(kind=Room.Kind.STRANGERS).terms())
    unpaired = Connection.objects.filter(id__in=players, found=None)
    locked = unpaired.select_for_update(skip_locked=True).values_list("id")
    with transaction.atomic():
        if len(locked) < 2:
            return None
        room = open_room(*players.values(), table=table, kind=Room.Kind.STRANGERS)
        unpaired.update(found=room.code)
        # The first to come starts the clocks. If neither does, the job that runs them must.
        StoredTable.objects.filter(code=room.code).update(due_at=now + settings.SPEED_PATIENCE_MS)
    DailyCount.note("found", 2)
    return room.code
