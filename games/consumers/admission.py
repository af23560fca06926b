"""The database's part in a table's socket: who it is, which table, and which seat."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple, TypeAlias

from django.db import transaction

from ..deals import may_play
from ..engine.position import BOTH, Seat
from ..engine.table import Mode, Table
from ..engine.terms import PLAIN, Terms
from ..identity import Identity, hold, identify_all, key_in
from ..limits import WATCHERS_PER_MATCH, WATCHERS_PER_ROOM
from ..models import Connection, ForgottenDevice, Room, SaveSlot, StoredTable, clock
from ..models import Seat as SeatRow
from ..models.rooms import terms_of
from ..ordering.base import Gone
from ..ordering.batches import Batches
from .save_slots import save_slot

Cookies: TypeAlias = Mapping[str, str]

# A room that has been idle for longer is renewed under its lock, or the cleanup could delete it from under a player
# whose row has yet to be written.
_LATELY = timedelta(hours=12)
_GATHER_SECONDS = 0.1  # At 50 new sockets a second, sharing their queries saves a quarter of their CPU.


class Visitor(NamedTuple):
    worker: str
    device: str
    player: str
    address: str
    mode: Mode
    code: str = ""
    day: str = ""
    watch: str = ""  # With "1" it takes no free seat, nor with "former" if its player has lost one here.
    zone: int = 0  # minutes east of UTC


class Holder(NamedTuple):
    tenancy: int  # the id of the Seat row
    player: str


class Admission(NamedTuple):
    code: str
    seq: int
    seat: Seat | None
    holders: dict[int, Holder]  # by the seat's number
    terms: Terms = PLAIN
    most_watchers: int = 0  # in this process, once those on other workers are counted

    def tenancy(self, seat: Seat | None) -> int:
        return self.holders[seat].tenancy if seat is not None and seat in self.holders else 0

    def agrees_with(self, table: Table) -> bool:
        """Whether the table's copy of the seats is right, or will be once the visitor has joined."""
        for seat, sitter in zip(BOTH, table.sitters, strict=True):
            # A seat's first holder is copied when they join. Only friends are shown that it is taken before then.
            first_time = not sitter.tenancy and sitter.evicted < self.tenancy(seat)
            if sitter.tenancy != self.tenancy(seat) and not (first_time and (seat == self.seat or self.terms.fixed)):
                return False
        return table.terms.fixed or not self.terms.fixed


def identify_sockets(cookies: Sequence[Cookies]) -> list[Identity]:
    """Each has a key."""
    return identify_all([key_in(each) or "" for each in cookies])


def recognise_all(asked: Sequence[tuple[Cookies, str]]) -> list[tuple[Identity, Admission | None]]:
    """For each socket's cookies and room: who it is, and the seat that they already hold there. It takes no lock."""
    codes = {code for _, code in asked if code}
    seats = SeatRow.objects.filter(room__in=codes, room__last_active__gt=clock.now() - _LATELY).values_list(
        "room", "number", "id", "player", "room__seq", "room__kind", "room__party__strict"
    )
    holders: defaultdict[str, dict[int, Holder]] = defaultdict(dict)
    rooms = {}
    for code, number, id_, player, seq, kind, strict in seats:
        holders[code][number] = Holder(id_, player)
        rooms[code] = seq, kind, strict

    def own_seat(identity: Identity, code: str) -> Admission | None:
        if (seat := _seat_of(identity.player, holders[code])) is None:
            return None
        seq, kind, strict = rooms[code]
        return Admission(code, seq, seat, holders[code], terms_of(kind, bool(strict)))

    identities = identify_sockets([cookies for cookies, _ in asked])
    return [(identity, own_seat(identity, code)) for identity, (_, code) in zip(identities, asked, strict=True)]


@transaction.atomic
def admit_to_rooms(visitors: Sequence[Visitor]) -> list[Admission | Gone]:
    """Each returns to their seat, takes a free one, or watches."""
    visitors = [visitor._replace(player=hold(visitor.device)) for visitor in visitors]
    codes = StoredTable.objects.lock({visitor.code for visitor in visitors})
    rooms = {room.code: room for room in Room.objects.filter(code__in=codes).only("seq", "kind", "party")}
    return [_to_room(visitor, rooms[visitor.code]) if visitor.code in rooms else Gone() for visitor in visitors]


identify_socket: Batches[Cookies, Identity] = Batches(identify_sockets, gather=_GATHER_SECONDS)
recognise: Batches[tuple[Cookies, str], tuple[Identity, Admission | None]] = Batches(
    recognise_all, gather=_GATHER_SECONDS
)
# Few at a time, since with SQLite the moves wait for the lock.
admit_to_room: Batches[Visitor, Admission] = Batches(admit_to_rooms, most=8)


def admit_to_save_slot(visitor: Visitor) -> Admission:
    """Raises Gone or OverLimit."""
    if visitor.day and not may_play(visitor.player, visitor.day):
        raise Gone
    slot = save_slot(visitor.device, visitor.address, visitor.mode, visitor.day)
    if visitor.day and visitor.zone != slot.zone:
        SaveSlot.objects.filter(pk=slot.pk).update(zone=visitor.zone)
    return Admission(slot.code, slot.seq, 0, {})


def _seat_of(player: str, holders: dict[int, Holder]) -> Seat | None:
    return next((BOTH[number] for number, holder in holders.items() if holder.player == player), None)


def _to_room(visitor: Visitor, room: Room) -> Admission:
    player, terms = visitor.player, room.terms()
    holders = {row.number: Holder(row.id, row.player) for row in room.seats.all()}
    seat = _seat_of(player, holders)
    free = [seat for seat in BOTH if seat not in holders and not terms.fixed]
    if seat is None and free and not _only_watches(visitor, room):
        seat = free[0]
        holders[seat] = Holder(room.seats.create(number=seat, player=player).id, player)
        if visitor.watch != "former":
            room.former_seats.filter(player=player).delete()
    if seat is not None:
        StoredTable.objects.filter(code=room.code).update(last_active=clock.now())
        return Admission(room.code, room.seq, seat, holders, terms)
    elsewhere = Connection.objects.live().filter(table=room.code, seat=None).exclude(worker=visitor.worker).count()
    most = WATCHERS_PER_MATCH if terms.fixed else WATCHERS_PER_ROOM
    return Admission(room.code, room.seq, None, holders, terms, most_watchers=most - elsewhere)


def _only_watches(visitor: Visitor, room: Room) -> bool:
    if visitor.watch == "former":
        forgotten = ForgottenDevice.objects.of(visitor.device)  # Its page has yet to hear, and will then leave.
        return room.former_seats.filter(player=visitor.player).exists() or forgotten.exists()
    return visitor.watch == "1"
