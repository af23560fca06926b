"""Pairing two browsers that are both waiting. A page waits on a socket; a program may poll instead."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Left

from ..codes import CODE_LENGTH
from ..consumers.seating import new_room, open_room, store_rooms
from ..limits import SEARCHES, OverLimit
from ..models import Seeker, Worker, clock
from ..ordering import sql

PRESENT = timedelta(seconds=3)
FORGOTTEN = timedelta(seconds=15)
_AT_ONCE = 40
_TELL = """
    UPDATE games_seeker SET room_id = seat.room_id FROM games_seat seat
    WHERE seat.room_id IN {} AND seat.browser = games_seeker.browser AND games_seeker.browser IN {}
"""


class Search(NamedTuple):
    browser: str
    address: str
    connection: str


def line_up(searches: Sequence[Search]) -> set[str]:
    """A browser's newest socket has its place. Returns the connections that are over their limit."""
    refused = {search.connection for search in searches if not SEARCHES.take(search.address)}
    newest = {search.browser: search.connection for search in searches if search.connection not in refused}
    seekers = [Seeker(browser=browser, connection=connection) for browser, connection in newest.items()]
    seekers.sort(key=lambda seeker: seeker.browser)  # one order of locks
    fields = ["since", "seen_at", "room", "connection"]
    Seeker.objects.bulk_create(seekers, update_conflicts=True, update_fields=fields, unique_fields=["browser"])
    return refused


def pair_up(workers: Collection[str]) -> list[str]:
    """Pair those who wait on the sockets of these workers, the longest waiting first. Returns their connections."""
    waiting = _on_sockets(workers).order_by("since").values_list("browser", "connection")
    rooms = [new_room(strangers=True) for _ in range(len(waiting[:_AT_ONCE]) // 2)]
    if not rooms:
        return []
    claiming = waiting.select_for_update(skip_locked=True)[: 2 * len(rooms)]
    with transaction.atomic():
        seekers = list(claiming)
        del seekers[len(seekers) // 2 * 2 :], rooms[len(seekers) // 2 :]
        browsers = [browser for browser, _ in seekers]
        store_rooms(rooms, list(zip(browsers[::2], browsers[1::2], strict=True)))
        if codes := [room.code for room in rooms]:
            sql.run(_TELL.format(sql.marks(codes), sql.marks(browsers)), codes + browsers)
    return [connection for _, connection in seekers]


def rooms_found(connections: Collection[str]) -> dict[str, str | None]:
    """A connection that is left out has lost its place to a newer one."""
    return dict(Seeker.objects.filter(connection__in=connections).values_list("connection", "room"))


def count_waiting() -> int:
    polling = Seeker.objects.filter(connection="", room=None, seen_at__gt=clock.now() - PRESENT)
    return (_on_sockets(Worker.objects.live().values("id")) | polling).count()


def poll(browser: str, address: str, workers: Collection[str]) -> tuple[str | None, str]:
    """The browser's room, once it has been paired, and the connection of a partner who has yet to be told."""
    now = clock.now()
    with transaction.atomic():
        me = Seeker.objects.select_for_update().filter(browser=browser, connection="").first()
        if me is None or me.seen_at < now - FORGOTTEN:
            if not SEARCHES.take(address):
                raise OverLimit
            fields = {"since": now, "seen_at": now, "room": None, "connection": ""}
            Seeker.objects.update_or_create(browser=browser, defaults=fields)
            return None, ""
        other = None if me.room_id else _partner_of(me, workers)
        if other:
            me.room = other.room = open_room(other.browser, browser, strangers=True)
            other.save()
        if me.room_id:
            me.delete()
        else:
            me.seen_at = now
            me.save()
    return me.room_id, other.connection if other else ""


def stop_seeking(**whose: object) -> None:
    Seeker.objects.filter(**whose).delete()


def _on_sockets(workers: Any) -> QuerySet[Seeker]:
    return Seeker.objects.alias(worker=Left("connection", CODE_LENGTH)).filter(room=None, worker__in=workers)


def _partner_of(me: Seeker, workers: Collection[str]) -> Seeker | None:
    # It has asked since we last did, so it did not just vanish before we came. And it has asked twice,
    # so this is no stray request that was overtaken by its goodbye.
    present = Q(seen_at__gt=max(me.seen_at, clock.now() - PRESENT)) & Q(seen_at__gt=F("since"))
    waiting = _on_sockets(workers) | Seeker.objects.filter(present, connection="", room=None)
    return waiting.select_for_update(skip_locked=True).exclude(browser=me.browser).order_by("since").first()
