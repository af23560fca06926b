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


def forget(player: str) -> list[str]:
    """What it shared with another player stays theirs. Returns the rooms in which it had a seat."""
    members.forget(player)
    delete_rows(SaveSlot.objects.filter(owner=player))
    _forget_replays(player)
    for model in (Best, DailyFinish, Seeker, SeatRequest, DeviceLink):
        model.objects.filter(player=player).delete()
    Player.objects.filter(id=player).delete()
    DeviceLink.objects.filter(used_by=player).delete()
    for limit in (UPLOADS, GUESSES):
        limit.forget(player[:32])
    rooms = list(Seat.objects.filter(player=player).values_list("room", flat=True))
    with transaction.atomic():
        StoredTable.objects.lock([*rooms, *FormerSeat.objects.filter(player=player).values_list("room", flat=True)])
        Seat.objects.filter(player=player).delete()
        FormerSeat.objects.filter(player=player).delete()
    delete_rows(Room.objects.filter(code__in=rooms, seats=None))
    return list(Room.objects.filter(code__in=rooms).values_list("code", flat=True))


def _forget_replays(player: str) -> None:
    for mine, theirs in (("first_player", "second_player"), ("second_player", "first_player")):
        played = Replay.objects.filter(**{mine: player})
        while ids := list(played.values_list("id", flat=True)[:_REPLAYS_AT_ONCE]):
            with transaction.atomic():
                batch = Replay.objects.filter(id__in=ids)
                list(batch.order_by("id").select_for_update().values_list("id"))
                batch.update(**{mine: ""})
                batch.filter(**{theirs: ""}).erase()
