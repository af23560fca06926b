"""A link that works once and makes two devices one player, and undoing that."""

from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from ..codes import digest, find_code, new_code, new_key
from ..identity import changing_players, players_of
from ..limits import DEVICES_PER_PLAYER
from ..models import Device, DeviceLink, Handover, Player, clock
from ..parties import members
from .merging import merge

MINUTES = 10


class Expired(Exception):
    """The link was never made, has run out, or was used by another device."""


class InOneParty(Exception):
    """Both play in a party that is under way, which would lose one of them."""


class TooManyDevices(Exception):
    pass


class Move(NamedTuple):
    """All that the player `old` had is now `new`'s. They are the same if nothing moved."""

    old: str
    new: str


@transaction.atomic
def offer(device: str, browser: str) -> str:
    """A new token, which ends any unused one."""
    token, expires_at = new_code(), clock.now() + timedelta(minutes=MINUTES)
    DeviceLink.objects.filter(device=device, used_by="").delete()
    DeviceLink.objects.create(token=digest(token), device=device, browser=browser, expires_at=expires_at)
    return token


def find(token: str, device: str) -> DeviceLink:
    """A used link still works for the two devices that it joined, in case our answer was lost. Raises Expired."""
    live = DeviceLink.objects.filter(token=digest(find_code(token) or ""), expires_at__gt=clock.now())
    link = live.filter(Q(used_by__in=["", device]) | Q(device=device)).first()
    if link is None:
        raise Expired
    return link


def move_for(link: DeviceLink, device: str) -> Move:
    """What using the link would do. Raises InOneParty or TooManyDevices."""
    players = players_of([device, link.device])
    move = Move(old=players[device], new=players[link.device])
    if move.old == move.new:
        return move
    if members.under_way_together(*move):
        raise InOneParty
    devices = {device, link.device, *Device.objects.filter(player__in=move).values_list("id", flat=True)}
    if len(devices) > DEVICES_PER_PLAYER:
        raise TooManyDevices
    return move


def accept(token: str, device: str, browser: str = "") -> Move:
    """The device, with any that are linked to it, joins the link's player. Raises as `find` and `move_for` do."""
    with changing_players():
        link = find(token, device)
        move = move_for(link, device)
        if move.old != move.new:
            DeviceLink.objects.filter(token=link.token).update(used_by=device)
            merge(*move)
            for each, kind in ((link.device, link.browser), (device, browser)):
                fields = {"player_id": move.new, "browser": kind, "seen_at": clock.now()}
                Device.objects.update_or_create(id=each, defaults=fields)
        return move


def unlink(device: str, asked_by: str) -> Move | None:
    """The device becomes a player with no past, and keeps its saves. None unless `asked_by` shares its player."""
    with changing_players():
        player = players_of([asked_by])[asked_by]
        devices = set(Device.objects.filter(player=player).values_list("id", flat=True))
        if device not in devices or len(devices) < 2:
            return None
        # The player may bear this device's id, which the device now needs for itself.
        move = Move(old=player, new=digest(new_key()) if player == device else player)
        if move.old != move.new:
            merge(*move)
        # Its row stays, since that is how `key_in` knows that a key is its own.
        Device.objects.filter(id=device).update(player=Player.objects.get_or_create(id=device)[0])
        # No link that it has seen may lead back.
        DeviceLink.objects.filter(Q(device__in=devices) | Q(used_by=device)).delete()
        Handover.objects.filter(seat__player=move.new).delete()
        return move
