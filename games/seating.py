"""Opening rooms and save slots, and deciding who sits where. A `Seat` row alone says who holds a seat."""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from .deals import fresh_table, today
from .engine import stored
from .engine.table import Mode, Phase, Table
from .engine.terms import PLAIN, Terms, between_strangers
from .limits import NEW_SAVES, OverLimit
from .models import FormerSeat, Room, SaveSlot, Seat, StoredTable


def terms_of(strangers: bool) -> Terms:
    return between_strangers(settings.SPEED_PATIENCE_MS) if strangers else PLAIN


@transaction.atomic
def open_room(*browsers: str, table: Table | None = None, strangers: bool = False, language: str = "") -> Room:
    state = stored.dump(table or fresh_table(Mode.ONLINE, terms=terms_of(strangers)))
    room = Room(state=state, strangers=strangers, language=language)
    room.save(force_insert=(StoredTable,))
    Seat.objects.bulk_create(Seat(room=room, number=n, browser=browser) for n, browser in enumerate(browsers))
    return room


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


def renew_saves(browsers: Collection[str]) -> None:
    """A visit renews the cookie, so the browser's saves are renewed with it."""
    now = timezone.now()
    saves = SaveSlot.objects.filter(browser__in=browsers, played=True, day="", last_active__lt=now - timedelta(days=1))
    if codes := list(saves.values_list("code", flat=True)):
        with transaction.atomic():
            StoredTable.objects.filter(code__in=StoredTable.objects.lock(codes)).update(last_active=now)


def daily_deal_of(browser: str) -> str:
    """Today's, unless the browser began yesterday's and has not finished it."""
    yesterday = (timezone.now() - timedelta(days=1)).date().isoformat()
    for state in SaveSlot.objects.filter(browser=browser, day=yesterday).values_list("state", flat=True):
        with suppress(stored.NewerFormat):
            if (table := stored.load(state)) and table.phase not in (Phase.WAITING, Phase.FINISHED):
                return yesterday
    return today()
