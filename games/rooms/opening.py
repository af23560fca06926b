"""Opening rooms."""

from collections.abc import Sequence

from django.db import connection, transaction

from ..deals import fresh_table
from ..engine import stored
from ..engine.table import Mode, Table
from ..models import Party, Room, Seat, StoredTable
from ..models.rooms import terms_of

# `bulk_create` refuses a model with a parent table, and with SQLite the moves would wait for a statement for each room.
_ADD_ROOMS = "INSERT INTO games_room (storedtable_ptr_id, kind, party_id, language, counted) VALUES "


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
) -> list[str]:
    """One for each two players, who take its seats in order. Returns their codes.

    Call it in a transaction, with at least one pair.
    """
    terms = terms_of(kind, strict=bool(party and party.strict))
    tables = StoredTable.objects.bulk_create(
        StoredTable(state=stored.dump(fresh_table(Mode.ONLINE, terms=terms)), due_at=due_at) for _ in pairs
    )
    codes = [table.code for table in tables]
    party_code, language = (party.code, party.language) if party else (None, "")
    with connection.cursor() as cursor:
        rows = ", ".join(["(%s, %s, %s, %s, FALSE)"] * len(codes))
        cursor.execute(
            _ADD_ROOMS + rows, [value for code in codes for value in (code, kind.value, party_code, language)]
        )
    seats = [
        Seat(room_id=code, number=number, player=player)
        for code, pair in zip(codes, pairs, strict=True)
        for number, player in enumerate(pair)
    ]
    Seat.objects.bulk_create(seats, ignore_conflicts=True)  # There are none, but this way no ids are read back.
    return codes
