"""Opening rooms and save slots, and deciding who sits where."""

from django.db import transaction

from .deals import fresh_table
from .engine import stored
from .engine.table import Mode, Table
from .limits import NEW_SAVES, OverLimit
from .models import Room, SaveSlot, Seat


@transaction.atomic
def open_room(*browsers: str, table: Table | None = None, strangers: bool = False) -> Room:
    room = Room.objects.create(state=stored.dump(table or fresh_table(Mode.ONLINE)), strangers=strangers)
    Seat.objects.bulk_create(Seat(room=room, number=n, browser=browser) for n, browser in enumerate(browsers))
    return room


def take_seat(room: Room, browser: str, watch: bool) -> list[Seat]:
    """The room's seats, after giving a free one to the browser if it has none. Lock the room first."""
    seats = list(room.seats.all())
    free = {0, 1} - {seat.number for seat in seats}
    if free and not watch and all(seat.browser != browser for seat in seats):
        seats.append(room.seats.create(number=min(free), browser=browser))
    return seats


def save_slot(browser: str, address: str, mode: Mode, day: str = "") -> SaveSlot:
    if slot := SaveSlot.objects.filter(browser=browser, mode=mode, day=day).first():
        return slot
    if not NEW_SAVES.take(address):
        raise OverLimit
    state = stored.dump(fresh_table(mode, day))
    return SaveSlot.objects.get_or_create(browser=browser, mode=mode, day=day, defaults={"state": state})[0]
