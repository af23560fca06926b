"""Making two players one."""

from django.db import transaction

from ..deals import is_under_way
from ..models import (
    Device,
    FormerSeat,
    Player,
    SaveSlot,
    Seat,
    SeatRequest,
    StoredTable,
    clock,
)
from ..ordering import forget as forget_tables
from ..parties import members
from ..replays import ownership, progress


def shared_rooms(first: str, second: str) -> list[str]:
    """The rooms in which each has a seat."""
    return list(Seat.objects.filter(player=first, room__seats__player=second).values_list("room", flat=True))


def merge(old: str, new: str) -> None:
    """Give `new` all that `old` has, with its linked devices. Call it inside `changing_players`."""
    members.lock_parties_of(old, new)
    members.move_player(old, new)
    _lock_tables(old, new)
    _move_player(old, new)
    _move_seats(old, new)
    _move_daily_deals(old, new)
    ownership.move(old, new)


def _lock_tables(old: str, new: str) -> None:
    """A round is written under its table's lock, so each is either here to be moved or will find its new player."""
    owners = [old, new, *Device.objects.filter(player=old).values_list("id", flat=True)]
    StoredTable.objects.lock(
        [
            *Seat.objects.filter(player=old).values_list("room", flat=True),
            *FormerSeat.objects.filter(player=old).values_list("room", flat=True),
            *SeatRequest.objects.filter(player=old).values_list("room", flat=True),
            *SaveSlot.objects.filter(owner__in=owners).values_list("code", flat=True),
        ]
    )


def _move_player(old: str, new: str) -> None:
    names = dict(Player.objects.filter(id__in=[old, new]).values_list("id", "name"))
    name = names.get(new) or names.get(old, "")
    Player.objects.update_or_create(id=new, defaults={"name": name, "seen_at": clock.now()})
    Device.objects.filter(player=old).update(player=new)
    Player.objects.filter(id=old).delete()


def _move_seats(old: str, new: str) -> None:
    """A player has one seat in a room, so where both have one, `old` gives its up."""
    Seat.objects.filter(player=old, room__in=shared_rooms(old, new)).delete()
    Seat.objects.filter(player=old).update(player=new)
    for model in (FormerSeat, SeatRequest):
        known = list(model.objects.filter(player=new).values_list("room", flat=True))
        model.objects.filter(player=old, room__in=known).delete()
        model.objects.filter(player=old).update(player=new)
        model.objects.filter(player=new, room__seats__player=new).delete()


def _move_daily_deals(old: str, new: str) -> None:
    """A player has one try at each. Where both have opened one, the try that has come further counts."""
    for mine in SaveSlot.objects.filter(owner=old).exclude(day=""):
        theirs = SaveSlot.objects.filter(owner=new, day=mine.day).first()
        if theirs and _progress_in(theirs) >= _progress_in(mine):
            _discard(mine)
            continue
        if theirs:
            _discard(theirs)
        SaveSlot.objects.filter(pk=mine.pk).update(owner=new)


def _progress_in(slot: SaveSlot) -> tuple[bool, bool, bool]:
    """A try counts from its start, which shows the centre, whether or not a card has been laid."""
    return progress.has_finished(slot.owner, slot.day), slot.played, is_under_way(slot.state)


def _discard(slot: SaveSlot) -> None:
    """A page that has it open finds it gone."""
    StoredTable.objects.filter(code=slot.code).delete()
    transaction.on_commit(lambda: forget_tables([slot.code]))
