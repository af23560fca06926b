"""Deleting what the server keeps of one browser. Every step can be taken again, so an interrupted one is repeated."""

from django.db import transaction

from ..limits import GUESSES, UPLOADS
from ..models import (
    Best,
    DailyFinish,
    DeviceLink,
    FormerSeat,
    Player,
    Replay,
    Room,
    SaveSlot,
    Seat,
    SeatRequest,
    Seeker,
    StoredTable,
)
from ..parties import members
from .cleanup import delete_rows

_REPLAYS_AT_ONCE = 500


def forget(browser: str) -> list[str]:
    """What it shared with another player stays theirs. Returns the rooms in which it had a seat."""
    members.forget(browser)
    delete_rows(SaveSlot.objects.filter(browser=browser))
    _forget_replays(browser)
    for model in (Best, DailyFinish, Seeker, Player, SeatRequest, DeviceLink):
        model.objects.filter(browser=browser).delete()
    DeviceLink.objects.filter(used_by=browser).delete()
    for limit in (UPLOADS, GUESSES):
        limit.forget(browser[:32])
    rooms = list(Seat.objects.filter(browser=browser).values_list("room", flat=True))
    with transaction.atomic():
        StoredTable.objects.lock([*rooms, *FormerSeat.objects.filter(browser=browser).values_list("room", flat=True)])
        Seat.objects.filter(browser=browser).delete()
        FormerSeat.objects.filter(browser=browser).delete()
    delete_rows(Room.objects.filter(code__in=rooms, seats=None))
    return list(Room.objects.filter(code__in=rooms).values_list("code", flat=True))


def _forget_replays(browser: str) -> None:
    for mine, theirs in (("first_browser", "second_browser"), ("second_browser", "first_browser")):
        played = Replay.objects.filter(**{mine: browser})
        while ids := list(played.values_list("id", flat=True)[:_REPLAYS_AT_ONCE]):
            with transaction.atomic():
                batch = Replay.objects.filter(id__in=ids)
                list(batch.order_by("id").select_for_update().values_list("id"))
                batch.update(**{mine: ""})
                batch.filter(**{theirs: ""}).erase()
