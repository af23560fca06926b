"""What a table needs to know from its rows. A `Seat` row alone decides who holds a seat."""

from collections.abc import Collection

from django.db import transaction
from msgspec.structs import replace

from ..deals import fresh_table
from ..engine.position import with_side
from ..engine.table import Mode, Table
from ..engine.terms import Terms
from ..models import FormerSeat, Room, SaveSlot, Seat, StoredTable
from ..ordering.base import Gone


def tenancies(codes: Collection[str]) -> dict[str, tuple[int, int]]:
    """The ids of each room's two Seat rows, with 0 for a seat that nobody holds."""
    held = dict.fromkeys(codes, (0, 0))
    for code, number, id_ in Seat.objects.filter(room__in=list(codes)).values_list("room", "number", "id"):
        held[code] = with_side(held[code], number, id_)
    return held


def seats_and_terms(code: str) -> tuple[tuple[int, int], Terms]:
    room = Room.objects.filter(code=code).defer("state").first()
    if room is None:
        raise Gone
    return tenancies([code])[code], room.terms()


def stand_in_for(code: str) -> Table:
    """A new deal of the same kind, in place of a stored table that cannot be read."""
    if room := Room.objects.filter(code=code).first():
        return replace(fresh_table(Mode.ONLINE, terms=room.terms()), damaged=True)
    if slot := SaveSlot.objects.filter(code=code).first():
        return replace(fresh_table(Mode(slot.mode), slot.day), damaged=True)
    raise Gone


@transaction.atomic
def free_seat(code: str, tenancy: int) -> list[str]:
    """Returns the players who held the room's seats, whose notices about it are now out of date."""
    StoredTable.objects.lock([code])
    holders = list(Seat.objects.filter(room=code).values_list("player", flat=True))
    if seat := Seat.objects.filter(room=code, id=tenancy).first():
        seat.note_loss(FormerSeat.How.FREED)
        seat.delete()
    return holders
