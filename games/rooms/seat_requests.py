"""Asking for the seat of a player who is away, and giving up one's own."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from ..engine.position import BOTH
from ..engine.table import UNDER_WAY, Table
from ..limits import SEAT_REQUESTS, OverLimit
from ..models import FormerSeat, Handover, Room, Seat, SeatRequest, StoredTable, clock

MINUTES = 2


def seat_to_ask_for(table: Table) -> int | None:
    """The seat of the one player who is away, in a friend's room where no round is being played."""
    away = [seat for seat in BOTH if not table.connected(seat)]
    return away[0] if len(away) == 1 and table.phase not in UNDER_WAY and not table.terms.fixed else None


@transaction.atomic
def ask(code: str, number: int, player: str, address: str) -> str | None:
    """Returns the browser that decides, or None if the seat cannot be asked for. Raises OverLimit."""
    StoredTable.objects.lock([code])
    seats = {seat.number: seat for seat in Seat.objects.filter(room=code)}
    if len(seats) < 2 or any(seat.player == player for seat in seats.values()):
        return None
    if not _open().filter(seat=seats[number], player=player).exists():
        if not SEAT_REQUESTS.take(f"{code} {address[:16]}"):
            raise OverLimit
        SeatRequest.objects.filter(seat__room=code, player=player).delete()
        seats[number].requests.create(player=player, expires_at=clock.now() + timedelta(minutes=MINUTES))
    return seats[1 - number].player


def state_of(code: str, player: str) -> str:
    """How this browser's request stands: `granted`, `waiting`, `declined` or `lapsed`."""
    if Seat.objects.filter(room=code, player=player).exists():
        return "granted"
    request = SeatRequest.objects.filter(seat__room=code, player=player, expires_at__gt=clock.now()).first()
    return "lapsed" if request is None else "declined" if request.declined else "waiting"


def first_in(rooms: Collection[str]) -> dict[tuple[str, int], SeatRequest]:
    """The oldest open request for each room's seat."""
    requests = _open().filter(seat__room__in=rooms).select_related("seat").order_by("-id")
    return {(each.seat.room_id, each.seat.number): each for each in requests}


@transaction.atomic
def decide(code: str, player: str, request_id: int, grant_seat: int | None) -> bool:
    """Grant the request if it is for `grant_seat`, and otherwise decline it. Returns whether the browser may decide."""
    StoredTable.objects.lock([code])
    seats = Seat.objects.filter(room=code)
    if not (own := seats.filter(player=player).first()):
        return False
    request = _open().filter(id=request_id, seat__room=code).exclude(seat=own).select_related("seat").first()
    if request and request.seat.number == grant_seat and not seats.filter(player=request.player).exists():
        request.seat.note_loss(moved=False, how="given")
        seats.filter(id=request.seat_id).update(player=request.player)
        Handover.objects.filter(seat=request.seat).delete()
        FormerSeat.objects.filter(room=code, player=request.player).delete()
        request.seat.requests.update(declined=True)
    elif request:
        SeatRequest.objects.filter(id=request.id).update(declined=True)
    return True


@transaction.atomic
def give_up(code: str, player: str) -> None:
    StoredTable.objects.lock([code])
    if seat := Seat.objects.filter(room=code, room__kind=Room.Kind.FRIENDS, player=player).first():
        seat.note_loss(moved=False, how="left")
        seat.delete()


def _open() -> QuerySet[SeatRequest]:
    return SeatRequest.objects.filter(declined=False, expires_at__gt=clock.now())
