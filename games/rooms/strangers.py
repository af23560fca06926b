"""Pairing two browsers that are both waiting."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import QuerySet

from ..deals import fresh_table
from ..engine.table import Mode, Table
from ..limits import SEARCHES, OverLimit
from ..models import DailyCount, Room, Seeker, clock
from ..models.searches import POLL_SILENCE
from .opening import open_room


def search_group(player: str) -> str:
    return f"search.{player}"


def line_up(player: str, address: str, connection: str = "") -> None:
    """A browser's newest search has its place. `connection` is empty for a program that polls."""
    if not SEARCHES.take(address):
        raise OverLimit
    now, fields = clock.now(), ["since", "seen_at", "room", "connection"]
    seeker = Seeker(player=player, since=now, seen_at=now, connection=connection)
    Seeker.objects.bulk_create([seeker], update_conflicts=True, update_fields=fields, unique_fields=["player"])


def pair_waiting() -> list[str]:
    """Pair those who wait on sockets, the longest waiting first. Returns their browsers."""
    waiting = list(Seeker.objects.waiting().order_by("since").values_list("player", flat=True))
    paired: list[str] = []
    for pair in zip(waiting[::2], waiting[1::2], strict=False):
        # The cards are dealt before the lock is taken, since with SQLite it holds up the moves.
        table = fresh_table(Mode.ONLINE, terms=Room(kind=Room.Kind.STRANGERS).terms())
        still = Seeker.objects.filter(player__in=pair, room=None).select_for_update(skip_locked=True).values_list("pk")
        with transaction.atomic():
            if len(still) == 2:
                give_room(pair, table)
                paired += pair
    return paired


def give_room(players: Collection[str], table: Table | None = None) -> str:
    room = open_room(*players, table=table, kind=Room.Kind.STRANGERS)
    Seeker.objects.filter(player__in=players).update(room=room)
    DailyCount.note("found", len(players))
    return room.code


def end_searches(searches: QuerySet[Seeker]) -> None:
    DailyCount.note("alone", searches.filter(room=None).delete()[0])
    searches.delete()


def rooms_found(connections: Iterable[str]) -> dict[str, str | None]:
    """A connection that is left out has lost its place to a newer one."""
    return dict(Seeker.objects.filter(connection__in=connections).values_list("connection", "room"))


def count_waiting() -> int:
    return Seeker.objects.waiting(polled_since=clock.now() - POLL_SILENCE).count()
