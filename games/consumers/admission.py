"""The database's part in a socket: which table, which seat, and the record of who is connected.

Visitors who arrive together are admitted together, in a fixed number of queries.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count, QuerySet

from ..deals import today
from ..engine.position import BOTH, Seat
from ..engine.table import Mode
from ..limits import SOCKETS_PER_ADDRESS, WATCHERS_PER_MATCH, WATCHERS_PER_ROOM, OverLimit
from ..models import Connection, FormerSeat, SaveSlot, StoredTable, clock
from ..models import Seat as SeatRow
from ..ordering import sql
from ..ordering.base import Gone
from .seating import renew_saves, slot_in_use

_TABLES = """
    SELECT code, seq, strangers FROM games_storedtable LEFT JOIN games_room ON storedtable_ptr_id = code
    WHERE code IN {} ORDER BY code
"""
_SEATS = "SELECT room_id, number, id, browser FROM games_seat WHERE room_id IN {}"


class Visitor(NamedTuple):
    worker: str
    connection: str
    browser: str
    address: str
    mode: Mode
    code: str = ""
    day: str = ""
    watch: str = ""  # "1" takes no free seat, nor does "former" for a browser that has lost one here


class Holder(NamedTuple):
    tenancy: int = 0
    browser: str = ""


class Admission(NamedTuple):
    code: str
    seq: int
    seat: Seat | None
    holders: tuple[Holder, Holder] = (Holder(), Holder())
    strangers: bool = False


class _Socket(NamedTuple):
    connection: str
    worker: str
    code: str
    seat: Seat | None
    address: str


def admit(visitors: Sequence[Visitor], workers: Collection[str]) -> list[Admission | Gone | OverLimit]:
    """For each visitor, in order. Only the sockets of `workers` count against a limit."""

    def alive(**which: object) -> QuerySet[Connection]:
        return Connection.objects.filter(worker__in=workers, **which)

    answers: dict[Visitor, Admission | Gone | OverLimit] = {}
    codes = {}
    for visitor in visitors:
        try:
            codes[visitor] = visitor.code if visitor.mode is Mode.ONLINE else _slot(visitor)
        except (Gone, OverLimit) as refusal:
            answers[visitor] = refusal
    by_address: Counter[str] = Counter()
    if settings.SPEED_RATE_LIMITS:
        here = alive(address__in={visitor.address for visitor in codes})
        by_address.update(dict(here.values_list("address").annotate(Count("pk"))))

    with transaction.atomic():
        tables, holders = _lock_and_read(set(codes.values()))
        rows: list[_Socket] = []

        def place(visitor: Visitor, code: str, paired: bool) -> Seat | None:
            seat = _own_seat(visitor, holders[code])
            if by_address[visitor.address] >= SOCKETS_PER_ADDRESS and settings.SPEED_RATE_LIMITS:
                # Whoever returns to a seat takes the place of their last socket, which may have died unseen.
                if seat is None or not alive(table=code, seat=seat, address=visitor.address).delete()[0]:
                    raise OverLimit
                by_address[visitor.address] -= 1
            if seat is None and (paired or (seat := _take_seat(visitor, holders[code])) is None):
                arriving = sum(row.code == code and row.seat is None for row in rows)
                if arriving + alive(table=code, seat=None).count() >= (
                    WATCHERS_PER_MATCH if paired else WATCHERS_PER_ROOM
                ):
                    raise OverLimit
            by_address[visitor.address] += 1
            return seat

        for visitor, code in codes.items():
            try:
                if code not in tables:
                    raise Gone
                seq, strangers = tables[code]
                seat = place(visitor, code, bool(strangers))
            except (Gone, OverLimit) as refusal:
                answers[visitor] = refusal
                continue
            answers[visitor] = Admission(code, seq, seat, (holders[code][0], holders[code][1]), bool(strangers))
            rows.append(_Socket(visitor.connection, visitor.worker, code, seat, visitor.address))
        sql.insert("games_connection (id, worker_id, table_id, seat, address)", rows)
    return [answers[visitor] for visitor in visitors]


def see_out(connections: Collection[str], browsers: Collection[str]) -> None:
    leaving = Connection.objects.filter(id__in=connections)
    tables = list(leaving.values_list("table", "seat"))
    with transaction.atomic():
        StoredTable.objects.lock({code for code, _ in tables})
        played_at = {code for code, seat in tables if seat is not None}
        StoredTable.objects.filter(code__in=played_at).update(last_active=clock.now())
        leaving.delete()
    renew_saves(browsers)


def _lock_and_read(codes: Collection[str]) -> tuple[dict[str, list[Any]], dict[str, list[Holder]]]:
    """Each table's `seq` and whether it is for strangers, and who holds its seats."""
    holders = {code: [Holder(), Holder()] for code in codes}
    if not codes:
        return {}, holders
    lock = " FOR UPDATE OF games_storedtable" * connection.features.has_select_for_update
    tables = sql.run(_TABLES.format(sql.marks(codes)) + lock, codes)
    for code, number, *held in sql.run(_SEATS.format(sql.marks(codes)), codes):
        holders[code][number] = Holder(*held)
    return {code: rest for code, *rest in tables}, holders


def _own_seat(visitor: Visitor, holders: list[Holder]) -> Seat | None:
    if visitor.mode is not Mode.ONLINE:
        return 0
    return next((seat for seat in BOTH if holders[seat].browser == visitor.browser), None)


def _take_seat(visitor: Visitor, holders: list[Holder]) -> Seat | None:
    seat = next((seat for seat in BOTH if not holders[seat].tenancy), None)
    if seat is None or visitor.watch == "1":
        return None
    if visitor.watch == "former" and FormerSeat.objects.filter(room=visitor.code, browser=visitor.browser).exists():
        return None
    row = SeatRow.objects.create(room_id=visitor.code, number=seat, browser=visitor.browser)
    holders[seat] = Holder(row.id, row.browser)
    return seat


def _slot(visitor: Visitor) -> str:
    # A daily deal that was begun can be finished after midnight; no other day's can be opened.
    begun = SaveSlot.objects.filter(browser=visitor.browser, day=visitor.day)
    if visitor.day not in ("", today()) and not begun.exists():
        raise Gone
    return slot_in_use(visitor.browser, visitor.address, visitor.mode, visitor.day).code
