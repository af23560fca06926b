"""The database's part in a table's socket: which table, which seat, and the record of who is connected."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from django.conf import settings
from django.db import IntegrityError, transaction

from ..deals import may_play
from ..engine.position import BOTH, Seat
from ..engine.table import Mode, Table
from ..engine.terms import PLAIN, Terms
from ..limits import SOCKETS_PER_ADDRESS, WATCHERS_PER_MATCH, WATCHERS_PER_ROOM, OverLimit
from ..models import Connection, Room, SaveSlot, StoredTable, Worker
from ..models import Seat as SeatRow
from ..ordering.base import Gone
from .save_slots import renew_saves, save_slot


class Visitor(NamedTuple):
    worker: str
    connection: str
    player: str
    address: str
    mode: Mode
    code: str = ""
    day: str = ""
    watch: str = ""  # With "1" it takes no free seat, nor with "former" if its browser has lost one here.
    zone: int = 0  # minutes east of UTC
    former: str = ""  # who the browser was before it was linked to another


class Admission(NamedTuple):
    code: str
    seq: int
    seat: Seat | None
    holders: dict[int, SeatRow]  # by the seat's number
    terms: Terms = PLAIN

    def tenancy(self, seat: Seat | None) -> int:
        return self.holders[seat].id if seat is not None and seat in self.holders else 0

    def agrees_with(self, table: Table) -> bool:
        """Whether the table's copy of the seats is right, or will be once the visitor has joined."""
        for seat, sitter in zip(BOTH, table.sitters, strict=True):
            first_time = seat == self.seat and not sitter.tenancy and sitter.evicted < self.tenancy(seat)
            if sitter.tenancy != self.tenancy(seat) and not first_time:
                return False
        return table.terms.fixed or not self.terms.fixed


def admit(visitor: Visitor) -> Admission:
    """Raises Gone or OverLimit."""
    # Someone who has a seat already needs one short write and no lock, which with SQLite would hold up the moves.
    if visitor.mode is Mode.ONLINE and (admission := _to_own_seat(visitor)):
        with suppress(IntegrityError):  # The room has just been deleted, or this worker has no row yet.
            _connection(visitor, admission).save(force_insert=True)
            return admission
    return _admit_under_lock(visitor)


def _to_own_seat(visitor: Visitor) -> Admission | None:
    rows = list(SeatRow.objects.filter(room=visitor.code).select_related("room__party").defer("room__state"))
    holders: dict[int, SeatRow] = {row.number: row for row in rows}
    if (seat := _own_seat(visitor, holders)) is None or _has_most_sockets(visitor.address):
        return None
    room = rows[0].room
    return Admission(visitor.code, room.seq, seat, holders, room.terms())


def _own_seat(visitor: Visitor, holders: dict[int, SeatRow]) -> Seat | None:
    by_holder = {row.player: BOTH[number] for number, row in holders.items()}
    return by_holder.get(visitor.former, by_holder.get(visitor.player))


def _has_most_sockets(address: str) -> bool:
    return (
        settings.SPEED_RATE_LIMITS and Connection.objects.live().filter(address=address).count() >= SOCKETS_PER_ADDRESS
    )


def _connection(visitor: Visitor, admission: Admission) -> Connection:
    place = {"table_id": admission.code, "seat": admission.seat}
    return Connection(id=visitor.connection, worker_id=visitor.worker, address=visitor.address, **place)


@transaction.atomic
def _admit_under_lock(visitor: Visitor) -> Admission:
    admission = _to_room(visitor) if visitor.mode is Mode.ONLINE else _to_save_slot(visitor)
    if _has_most_sockets(visitor.address):
        # Whoever returns to a seat takes the place of their last socket, which may have died unseen.
        replaced, _ = (
            Connection.objects.live()
            .filter(address=visitor.address, table=admission.code, seat=admission.seat, seat__isnull=False)
            .delete()
        )
        if not replaced:
            raise OverLimit
    # A worker's first socket can come before its first report.
    Worker.objects.bulk_create([Worker(id=visitor.worker)], ignore_conflicts=True)
    _connection(visitor, admission).save(force_insert=True)
    return admission


def record_departures(connections: Collection[str], players: Collection[str]) -> None:
    leaving = Connection.objects.filter(id__in=connections)
    tables = list(leaving.values_list("table", "seat"))
    with transaction.atomic():
        StoredTable.objects.lock({code for code, _ in tables})
        StoredTable.objects.renew({code for code, seat in tables if seat is not None})
        leaving.delete()
    renew_saves(players)


def _to_room(visitor: Visitor) -> Admission:
    locked = Room.objects.select_for_update(of=["storedtable_ptr"]).only("seq", "kind", "party")
    room = locked.filter(code=visitor.code).first()
    if room is None:
        raise Gone
    holders, terms = {row.number: row for row in room.seats.all()}, room.terms()
    seat = _own_seat(visitor, holders)
    free = [seat for seat in BOTH if seat not in holders and not terms.fixed]
    if seat is None and free and not _only_watches(visitor, room):
        seat = free[0]
        holders[seat] = room.seats.create(number=seat, player=visitor.player)
        if visitor.watch != "former":
            room.former_seats.filter(player=visitor.player).delete()
    most_watchers = WATCHERS_PER_MATCH if terms.fixed else WATCHERS_PER_ROOM
    if seat is None and Connection.objects.live().filter(table=room.code, seat=None).count() >= most_watchers:
        raise OverLimit
    return Admission(room.code, room.seq, seat, holders, terms)


def _only_watches(visitor: Visitor, room: Room) -> bool:
    return visitor.watch == "1" or (
        visitor.watch == "former" and room.former_seats.filter(player=visitor.player).exists()
    )


def _to_save_slot(visitor: Visitor) -> Admission:
    if visitor.day and not may_play(visitor.player, visitor.day):
        raise Gone
    slot = save_slot(visitor.player, visitor.address, visitor.mode, visitor.day)
    if visitor.day and visitor.zone != slot.zone:
        SaveSlot.objects.filter(pk=slot.pk).update(zone=visitor.zone)
    return Admission(slot.code, slot.seq, 0, {})
