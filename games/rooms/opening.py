"""Opening a room."""

from django.db import transaction

from ..deals import fresh_table
from ..engine import stored
from ..engine.table import Mode, Table
from ..models import Party, Room, Seat, StoredTable


def open_room(
    *players: str,
    table: Table | None = None,
    kind: Room.Kind = Room.Kind.FRIENDS,
    party: Party | None = None,
    language: str = "",
) -> Room:
    """The players take its seats in order."""
    room = Room(kind=kind, party=party, language=language)
    room.state = stored.dump(table or fresh_table(Mode.ONLINE, terms=room.terms()))
    with transaction.atomic(savepoint=False):
        room.save(force_insert=(Room, StoredTable))
        Seat.objects.bulk_create(Seat(room=room, number=number, player=each) for number, each in enumerate(players))
    return room
