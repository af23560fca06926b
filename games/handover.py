"""Moving a seat to another browser, by a link that works once."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from .codes import digest, find_code, new_code
from .models import Handover, Room, Seat

MINUTES = 10


class AlreadySeated(Exception):
    """The browser holds the room's other seat."""


def offer(seat: Seat) -> str:
    """A new token, which ends any earlier one."""
    token = new_code()
    expires_at = timezone.now() + timedelta(minutes=MINUTES)
    Handover.objects.update_or_create(seat=seat, defaults={"token": digest(token), "expires_at": expires_at})
    return token


def find(token: str) -> Handover | None:
    return Handover.objects.filter(token=digest(find_code(token) or ""), expires_at__gt=timezone.now()).first()


@transaction.atomic
def accept(handover: Handover, browser: str) -> Room | None:
    """The seat's room, or None if the link was used meanwhile."""
    room = Room.objects.select_for_update().filter(seats=handover.seat_id).first()
    if room and room.seats.filter(browser=browser).exclude(id=handover.seat_id).exists():
        raise AlreadySeated
    if not Handover.objects.filter(token=handover.token).delete()[0]:
        return None
    Seat.objects.filter(id=handover.seat_id).update(browser=browser)
    return room
