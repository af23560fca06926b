"""A link that works once, and moving all that one browser has to another."""

from datetime import timedelta
from hashlib import shake_256

from django.db import transaction

from ..codes import digest, find_code, new_code
from ..models import (
    Best,
    DailyFinish,
    DeviceLink,
    FormerSeat,
    Match,
    Member,
    Party,
    Player,
    Replay,
    SaveSlot,
    Seat,
    SeatRequest,
    Seeker,
    StoredTable,
    clock,
)
from ..replays.progress import improve_bests

MINUTES = 10
_OF_A_BEST = ("kind", "figure", "score", "replay", "set_at")


class AlreadyLinked(Exception):
    """The browser shares its key with another device, which would be left with nothing."""


@transaction.atomic
def offer(key: str) -> str:
    """A new token, which ends any unused one."""
    token, expires_at = new_code(), clock.now() + timedelta(minutes=MINUTES)
    DeviceLink.objects.filter(player=digest(key), used_by="").delete()
    DeviceLink.objects.create(
        token=digest(token), player=digest(key), sealed_key=_sealed(key.encode(), token), expires_at=expires_at
    )
    return token


def find(token: str, player: str) -> DeviceLink | None:
    """Whoever used it may do so again, since the answer that carried the key may have been lost."""
    live = DeviceLink.objects.filter(token=digest(find_code(token) or ""), expires_at__gt=clock.now())
    return live.filter(used_by__in=["", player]).first()


@transaction.atomic
def accept(token: str, player: str) -> str | None:
    """Returns the key that this browser should now have."""
    link = find(token, player)
    if not link or not DeviceLink.objects.filter(pk=link.pk, used_by__in=["", player]).update(used_by=player):
        return None
    if former_browsers(player):
        raise AlreadyLinked
    _move_places(player, link.player)
    _move_history(player, link.player)
    _move_player(player, link.player)
    return _sealed(bytes(link.sealed_key), find_code(token) or "").decode()


def former_browsers(player: str) -> list[str]:
    """Empty unless it is linked to another device."""
    return Player.objects.filter(id=player).values_list("former_browsers", flat=True).first() or []


def _sealed(data: bytes, token: str) -> bytes:
    """A second time unseals it. Each token is random and is used for one key only."""
    pad = shake_256(f"device link {token}".encode()).digest(len(data))
    return bytes(left ^ right for left, right in zip(data, pad, strict=True))


def _move_places(old: str, new: str) -> None:
    """Where both have a place, each device keeps its own: the second by its former key."""
    mine = Member.objects.filter(player=old)
    list(Party.objects.filter(code__in=mine.values("party")).order_by("code").select_for_update())
    shared = list(mine.filter(party__members__player=new).values_list("party", flat=True))
    kept_rooms = list(Match.objects.filter(party__in=shared).exclude(room=None).values_list("room", flat=True))
    StoredTable.objects.lock(Seat.objects.filter(player=old).values_list("room", flat=True))
    kept_rooms += Seat.objects.filter(player=new).values_list("room", flat=True)
    Seat.objects.filter(player=old).exclude(room__in=kept_rooms).update(player=new)
    FormerSeat.objects.filter(player=new, room__seats__player=new).delete()
    Party.objects.filter(host=old).exclude(code__in=shared).update(host=new)
    mine.exclude(party__in=shared).update(player=new)
    for model in (FormerSeat, SeatRequest, Seeker, DeviceLink):
        model.objects.filter(player=old).delete()


def _move_history(old: str, new: str) -> None:
    for field in ("first_player", "second_player"):
        Replay.objects.filter(**{field: old}).update(**{field: new})
    bests = [Best(None, new, *each) for each in Best.objects.filter(player=old).values_list(*_OF_A_BEST)]
    Best.objects.bulk_create(bests, ignore_conflicts=True)
    improve_bests(bests)
    known = DailyFinish.objects.filter(player=new).values("day")
    DailyFinish.objects.filter(player=old).exclude(day__in=known).update(player=new)
    for model in (Best, DailyFinish):
        model.objects.filter(player=old).delete()
    for slot in SaveSlot.objects.filter(owner=old).defer("state"):
        theirs = SaveSlot.objects.filter(owner=new, mode=slot.mode, day=slot.day)
        # One try at a daily deal: the one that was begun counts. The other goes with the next cleanups.
        if slot.day and slot.played:
            theirs.filter(played=False).update(owner=new_code())
        if not theirs.exists():
            SaveSlot.objects.filter(pk=slot.pk).update(owner=new)


def _move_player(old: str, new: str) -> None:
    player = Player.objects.select_for_update().get_or_create(id=new)[0]
    player.name = player.name or Player.objects.filter(id=old).values_list("name", flat=True).first() or ""
    player.former_browsers, player.set_at = sorted({*(player.former_browsers or ()), old}), clock.now()
    player.save()
    Player.objects.filter(id=old).delete()
