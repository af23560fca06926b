"""Opening rooms."""

from collections.abc import Sequence

from django.db import transaction

from ..deals import fresh_table
from ..engine import stored
from ..engine.table import Mode, Table
from ..models import Party, Room, Seat, StoredTable
from ..models.rooms import terms_of


def open_room(*players: str, table: Table | None = None, language: str = "") -> Room:
    """For friends. The players take its seats in order."""
    room = Room(state=stored.dump(table or fresh_table(Mode.ONLINE)), language=language)
    with transaction.atomic(savepoint=False):
        room.save(force_insert=(Room, StoredTable))
        Seat.objects.bulk_create(Seat(room=room, number=number, player=each) for number, each in enumerate(players))
    return room


def open_rooms_for(
    pairs: Sequence[Sequence[str]],
    kind: Room.Kind,
    party: Party | None = None,
    due_at: int | None = None,
) -> list[Room]:
    """One for each two players, who take its seats in order. Call it in a transaction."""
    terms = terms_of(kind, strict=bool(party and party.strict))
    tables = StoredTable.objects.bulk_create(
        StoredTable(state=stored.dump(fresh_table(Mode.ONLINE, terms=terms)), due_at=due_at) for _ in pairs
    )
    language = party.language if party else ""
    rooms = [
        Room(storedtable_ptr=table, code=table.code, kind=kind, party=party, language=language) for table in tables
    ]
    for room in rooms:
        # bulk_create refuses a model with a parent table. A raw save, as of a fixture, writes the child's row alone.
        room.save_base(raw=True, force_insert=True)
    seats = [
        Seat(room=room, number=number, player=player)
        for room, pair in zip(rooms, pairs, strict=True)
        for number, player in enumerate(pair)
    ]
    Seat.objects.bulk_create(seats, ignore_conflicts=True)  # There are none, but this way no ids are read back.
    return rooms
