"""Moving a seat to another device, by a link that works once."""

from datetime import timedelta

from django.db import transaction

from ..codes import digest, find_code, new_code
from ..identity import hold
from ..models import FormerSeat, Handover, Seat, SeatRequest, StoredTable, clock

MINUTES = 10


class AlreadySeated(Exception):
    """The player holds the room's other seat."""


@transaction.atomic
def offer(code: str, player: str) -> str | None:
    """A new token, which ends any earlier one. None if the player has no seat in the room."""
    StoredTable.objects.lock([code])
    seat = Seat.objects.filter(room=code, player=player).first()
    if seat is None:
        return None
    token = new_code()
    fields = {"token": digest(token), "expires_at": clock.now() + timedelta(minutes=MINUTES), "used": False}
    Handover.objects.update_or_create(seat=seat, defaults=fields)
    return token


def find(token: str) -> Handover | None:
    """A used link still works for the device that used it, in case our answer was lost."""
    live = Handover.objects.filter(token=digest(find_code(token) or ""), expires_at__gt=clock.now())
    return live.select_related("seat").first()


@transaction.atomic
def accept(handover: Handover, device: str) -> bool:
    """Whether the device's player now has the seat."""
    player = hold(device)
    StoredTable.objects.lock([handover.seat.room_id])
    seats = Seat.objects.filter(room=handover.seat.room_id)
    seat = seats.filter(id=handover.seat_id).first()
    if seat is None or seat.player == player:
        return seat is not None
    unused = Handover.objects.filter(token=handover.token, used=False)
    if not unused.exists():
        return False
    if seats.filter(player=player).exists():
        raise AlreadySeated
    unused.update(used=True)
    seat.note_loss(FormerSeat.How.MOVED)
    seats.filter(id=seat.id).update(player=player)
    for model in (FormerSeat, SeatRequest):
        model.objects.filter(room=seat.room_id, player=player).delete()
    return True
