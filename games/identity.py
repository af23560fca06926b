"""Who is asking: the device that holds a key, and the player whom that device stands for.

A device that was never linked is its own player. Its id is never the player of other devices unless it is among them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import NamedTuple

from django.db import connection, transaction

from .codes import FORMER_KEY_COOKIE, KEY_COOKIE, digest, valid_key
from .models import Device, ForgottenDevice, Player, SaveSlot, StoredTable, clock

_LINKING_LOCK = 0x4C494E4B  # any number that nothing else in the database locks
_DAY = timedelta(days=1)
_VISITS_AT_ONCE = 500

_visited: set[str] = set()  # devices whose visits have yet to be stored


class Identity(NamedTuple):
    device: str
    player: str


def key_in(cookies: Mapping[str, str]) -> str | None:
    """The device's own key.

    Before version 2 a linked device borrowed the other's key, and kept its own in a second cookie. It gets its own
    back if the upgrade found that link still standing.
    """
    own = valid_key(cookies.get(FORMER_KEY_COOKIE))
    if own and (Device.objects.filter(id=digest(own)).exists() or ForgottenDevice.objects.of(digest(own)).exists()):
        return own
    return valid_key(cookies.get(KEY_COOKIE))


def identify(key: str) -> Identity:
    return identify_all([key])[0]


def identify_all(keys: Sequence[str]) -> list[Identity]:
    devices = [digest(key) for key in keys]
    players = players_of(devices)
    return [Identity(device=device, player=players[device]) for device in devices]


def players_of(devices: Collection[str]) -> dict[str, str]:
    linked = dict(Device.objects.filter(id__in=devices).values_list("id", "player"))
    return {device: linked.get(device, device) for device in devices}


def hold(device: str) -> str:
    """The device's player, which no link can change before this transaction ends. Call it before any other lock."""
    _lock("pg_advisory_xact_lock_shared")
    return players_of([device])[device]


@contextmanager
def changing_players() -> Iterator[None]:
    """A transaction in which devices may change their players. There is one at a time, and nobody is in `hold`."""
    with transaction.atomic():
        _lock("pg_advisory_xact_lock")
        yield


def _lock(function: str) -> None:
    # Most devices have no row that could be locked. SQLite runs one transaction at a time anyway.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s)", [_LINKING_LOCK])


def note_visit(device: str) -> None:
    """In memory, so that it costs a page no query. A job stores it within seconds."""
    _visited.add(device)


def store_visits() -> None:
    """A visit renews the cookie, and with it all that is kept for as long. It adds no row, and writes once a day."""
    while devices := _take_visits():
        yesterday = clock.now() - _DAY
        players = Player.objects.filter(id__in=players_of(devices).values(), seen_at__lt=yesterday)
        for player in players.values_list("id", flat=True):
            Player.objects.filter(id=player).update(seen_at=clock.now())
        saves = SaveSlot.objects.filter(owner__in=devices, played=True, day="", last_active__lt=yesterday)
        if codes := list(saves.values_list("code", flat=True)):
            StoredTable.objects.renew(codes)


def _take_visits() -> list[str]:
    devices: list[str] = []
    with suppress(KeyError):  # It is empty.
        while len(devices) < _VISITS_AT_ONCE:
            devices.append(_visited.pop())
    return devices
