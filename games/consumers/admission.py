"""The database's part in a socket: which table, which seat, and the record of who is connected.

Visitors who arrive together are admitted together, in a fixed number of queries.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from ..deals import today
from ..engine.position import BOTH, Seat
from ..engine.table import Mode
from ..limits import SOCKETS_PER_ADDRESS, WATCHERS_PER_MATCH, WATCHERS_PER_ROOM, OverLimit
from ..models import Connection, FormerSeat, SaveSlot, StoredTable
from ..models import Seat as SeatRow
from ..ordering.base import Gone
from ..seating import renew_saves, save_slot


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


def admit(visitors: Sequence[Visitor], workers: Collection[str]) -> list[Admission | Gone | OverLimit]:
    """For each visitor, in order. Only the sockets of `workers` count against a limit."""
    alive = Connection.objects.filter(worker__in=workers)
    answers: dict[Visitor, Admission | Gone | OverLimit] = {}
    codes = {}
    for visitor in visitors:
        try:
            codes[visitor] = visitor.code if visitor.mode is Mode.ONLINE else _slot(visitor)
        except (Gone, OverLimit) as refusal:
            answers[visitor] = refusal
    by_address: Counter[str] = Counter()
    if settings.SPEED_RATE_LIMITS:
        here = alive.filter(address__in={visitor.address for visitor in codes})
        by_address.update(dict(here.values_list("address").annotate(Count("pk"))))

    with transaction.atomic():
        locked = StoredTable.objects.filter(code__in=codes.values()).order_by("code").select_for_update(of=["self"])
        tables = {code: rest for code, *rest in locked.values_list("code", "seq", "room__strangers")}
        holders: defaultdict[str, list[Holder]] = defaultdict(lambda: [Holder(), Holder()])
        for code, number, *held in SeatRow.objects.filter(room__in=tables).values_list(
            "room", "number", "id", "browser"
        ):
            holders[code][number] = Holder(*held)  # type: ignore[arg-type]
        rows: list[Connection] = []

        def place(visitor: Visitor, code: str, paired: bool) -> Seat | None:
            seat = _own_seat(visitor, holders[code])
            if by_address[visitor.address] >= SOCKETS_PER_ADDRESS and settings.SPEED_RATE_LIMITS:
                # Whoever returns to a seat takes the place of their last socket, which may have died unseen.
                if seat is None or not alive.filter(table=code, seat=seat, address=visitor.address).delete()[0]:
                    raise OverLimit
                by_address[visitor.address] -= 1
            if seat is None and (seat := _take_seat(visitor, holders[code])) is None:
                arriving = sum(row.table_id == code and row.seat is None for row in rows)
                if arriving + alive.filter(table=code, seat=None).count() >= (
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
            rows.append(
                Connection(
                    visitor.connection, worker_id=visitor.worker, table_id=code, seat=seat, address=visitor.address
                )
            )
        Connection.objects.bulk_create(rows)
    return [answers[visitor] for visitor in visitors]


def see_out(connections: Collection[str], browsers: Collection[str]) -> None:
    leaving = Connection.objects.filter(id__in=connections)
    tables = list(leaving.values_list("table", "seat"))
    with transaction.atomic():
        StoredTable.objects.lock({code for code, _ in tables})
        played_at = {code for code, seat in tables if seat is not None}
        StoredTable.objects.filter(code__in=played_at).update(last_active=timezone.now())
        leaving.delete()
    renew_saves(browsers)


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
    return save_slot(visitor.browser, visitor.address, visitor.mode, visitor.day).code
