"""Opening a room."""

from django.db import transaction

from ..deals import fresh_table
from ..engine import stored
from ..engine.table import Mode, Table
from ..models import Room, Seat, StoredTable


def open_room(*browsers: str, table: Table | None = None, strangers: bool = False, language: str = "") -> Room:
    """The browsers take its seats in order."""
    room = Room(strangers=strangers, language=language)
    room.state = stored.dump(table or fresh_table(Mode.ONLINE, terms=room.terms()))
    with transaction.atomic(savepoint=False):
        room.save(force_insert=(Room, StoredTable))
        Seat.objects.bulk_create(Seat(room=room, number=number, browser=each) for number, each in enumerate(browsers))
    return room
