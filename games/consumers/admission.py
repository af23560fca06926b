"""The database's part in a socket: which table, which seat, and the record of who is connected."""

from collections.abc import Collection
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from ..deals import today
from ..engine.position import BOTH, Seat
from ..engine.table import Mode
from ..limits import SOCKETS_PER_ADDRESS, WATCHERS_PER_ROOM, OverLimit
from ..models import Connection, Room, SaveSlot, StoredTable, Worker
from ..ordering.base import Gone
from ..seating import save_slot, take_seat


class Visitor(NamedTuple):
    worker: str
    connection: str
    browser: str
    address: str
    mode: Mode
    code: str = ""
    day: str = ""
    watch: bool = False


class Admission(NamedTuple):
    code: str
    seq: int
    seat: Seat | None
    tenancy: int = 0
    guest_tenancy: int = 0


@transaction.atomic
def admit(visitor: Visitor, evicted: int = 0) -> Admission:
    """Raises Gone or OverLimit. A guest whose tenancy is `evicted` loses the seat first."""
    others = Connection.objects.live().exclude(id=visitor.connection)
    if settings.SPEED_RATE_LIMITS and others.filter(address=visitor.address).count() >= SOCKETS_PER_ADDRESS:
        raise OverLimit
    admission = _to_room(visitor, evicted) if visitor.mode is Mode.ONLINE else _to_slot(visitor)
    now = timezone.now()
    if admission.seat is not None:
        StoredTable.objects.filter(code=admission.code).update(last_active=now)
    elif others.filter(table=admission.code, seat=None).count() >= WATCHERS_PER_ROOM:
        raise OverLimit
    # The page renewed the cookie, so the browser's saves are renewed with it.
    saves = SaveSlot.objects.filter(browser=visitor.browser, played=True, day="")
    StoredTable.objects.filter(code__in=saves.values("code")).update(last_active=now)
    Worker.objects.bulk_create([Worker(id=visitor.worker)], ignore_conflicts=True)
    Connection(
        visitor.connection,
        worker_id=visitor.worker,
        table_id=admission.code,
        seat=admission.seat,
        address=visitor.address,
    ).save()
    return admission


@transaction.atomic
def see_out(connections: Collection[str]) -> None:
    leaving = Connection.objects.filter(id__in=connections)
    played_at = leaving.filter(seat__isnull=False).values("table")
    StoredTable.objects.filter(code__in=played_at).update(last_active=timezone.now())
    leaving.delete()


def _to_room(visitor: Visitor, evicted: int) -> Admission:
    room = Room.objects.select_for_update().filter(code=visitor.code).first()
    if room is None:
        raise Gone
    if evicted:
        room.seats.filter(number=1, id__lte=evicted).delete()
    seats = take_seat(room, visitor.browser, visitor.watch)
    guest = next((seat.id for seat in seats if seat.number == 1), 0)
    for seat in seats:
        if seat.browser == visitor.browser:
            return Admission(room.code, room.seq, BOTH[seat.number], seat.id, guest)
    return Admission(room.code, room.seq, None, 0, guest)


def _to_slot(visitor: Visitor) -> Admission:
    # A daily deal that was begun can be finished after midnight; no other day's can be opened.
    begun = SaveSlot.objects.filter(browser=visitor.browser, day=visitor.day)
    if visitor.day not in ("", today()) and not begun.exists():
        raise Gone
    slot = save_slot(visitor.browser, visitor.address, visitor.mode, visitor.day)
    return Admission(slot.code, slot.seq, 0)
