"""Opening rooms and save slots, and deciding who sits where. A `Seat` row alone says who holds a seat."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from msgspec.structs import replace

from ..codes import new_code
from ..deals import fresh_table, today
from ..engine import stored
from ..engine.table import Mode, Phase, Table
from ..engine.terms import PLAIN, Terms, between_strangers
from ..limits import NEW_SAVES, OverLimit
from ..models import FormerSeat, Room, SaveSlot, Seat, StoredTable, clock
from ..ordering.base import Gone
from ..ordering.sql import insert


def terms_of(strangers: bool) -> Terms:
    return between_strangers(settings.SPEED_PATIENCE_MS) if strangers else PLAIN


def new_room(table: Table | None = None, strangers: bool = False, language: str = "") -> Room:
    """Dealt, and not yet stored: SQLite has one lock for all writers, and moves wait for it."""
    state = stored.dump(table or fresh_table(Mode.ONLINE, terms=terms_of(strangers)))
    return Room(code=(code := new_code()), pk=code, state=state, strangers=strangers, language=language)


def open_room(*browsers: str, table: Table | None = None, strangers: bool = False, language: str = "") -> Room:
    room = new_room(table, strangers, language)
    with transaction.atomic():
        store_rooms([room], [browsers])
    return room


def store_rooms(rooms: Sequence[Room], browsers: Sequence[Sequence[str]]) -> None:
    """Within a transaction. The ORM would take two statements for each room, since a room is two rows."""
    now = connection.ops.adapt_datetimefield_value(clock.now())
    tables = [(room.code, room.state, 0, 0, False, now, now) for room in rooms]
    insert("games_storedtable (code, state, seq, epoch, played, created_at, last_active)", tables)
    insert("games_room (storedtable_ptr_id, strangers, language)", [(r.code, r.strangers, r.language) for r in rooms])
    seats = [(room.code, *seat) for room, pair in zip(rooms, browsers, strict=True) for seat in enumerate(pair)]
    insert("games_seat (room_id, number, browser)", seats)


def stand_in_for(code: str) -> Table:
    """A new deal of the same kind, in place of a stored table that cannot be read. Raises Gone."""
    if room := Room.objects.filter(code=code).first():
        return replace(fresh_table(Mode.ONLINE, terms=room.terms()), damaged=True)
    if slot := SaveSlot.objects.filter(code=code).first():
        return replace(fresh_table(Mode(slot.mode), slot.day), damaged=True)
    raise Gone


def tenancies(code: str) -> tuple[int, int]:
    held = dict(Seat.objects.filter(room=code).values_list("number", "id"))
    return held.get(0, 0), held.get(1, 0)


@transaction.atomic
def free_seat(code: str, tenancy: int) -> None:
    StoredTable.objects.lock([code])
    if seat := Seat.objects.filter(room=code, id=tenancy).first():
        remember(seat, moved=False)
        seat.delete()


def remember(seat: Seat, moved: bool) -> None:
    """The seat's holder is about to lose it. Lock its table first."""
    FormerSeat.objects.update_or_create(room_id=seat.room_id, browser=seat.browser, defaults={"moved": moved})


def save_slot(browser: str, address: str, mode: Mode, day: str = "") -> SaveSlot:
    if slot := SaveSlot.objects.filter(browser=browser, mode=mode, day=day).first():
        return slot
    if not NEW_SAVES.take(address):
        raise OverLimit
    state = stored.dump(fresh_table(mode, day))
    return SaveSlot.objects.get_or_create(browser=browser, mode=mode, day=day, defaults={"state": state})[0]


@transaction.atomic
def slot_in_use(browser: str, address: str, mode: Mode, day: str = "") -> SaveSlot:
    """The browser's slot, renewed first, since with Redis the cleanup would learn of its use too late."""
    mine = SaveSlot.objects.filter(browser=browser, mode=mode, day=day).values("code")
    StoredTable.objects.filter(code__in=mine).update(last_active=clock.now())
    return save_slot(browser, address, mode, day)


def renew_saves(browsers: Collection[str]) -> None:
    """A visit renews the cookie, so the browser's saves are renewed with it."""
    now = clock.now()
    saves = SaveSlot.objects.filter(browser__in=browsers, played=True, day="", last_active__lt=now - timedelta(days=1))
    if codes := list(saves.values_list("code", flat=True)):
        with transaction.atomic():
            StoredTable.objects.filter(code__in=StoredTable.objects.lock(codes)).update(last_active=now)


def daily_deal_of(browser: str) -> str:
    """Today's, unless the browser began yesterday's and has not finished it."""
    yesterday = (clock.now() - timedelta(days=1)).date().isoformat()
    for state in SaveSlot.objects.filter(browser=browser, day=yesterday).values_list("state", flat=True):
        with suppress(stored.NewerFormat):
            if (table := stored.load(state)) and table.phase not in (Phase.WAITING, Phase.FINISHED):
                return yesterday
    return today()
