"""Deleting what the server keeps of a player. Every step can be taken again, so an interrupted one is repeated."""

from django.db.models import Q

from .. import limits
from ..codes import digest
from ..identity import changing_players, players_of
from ..models import (
    Device,
    DeviceLink,
    ForgottenDevice,
    FormerSeat,
    Player,
    Room,
    SaveSlot,
    Seat,
    SeatRequest,
    StoredTable,
)
from ..ordering import forget as forget_tables
from ..parties import members
from ..replays import ownership


def forget(device: str) -> set[str]:
    """Its player, on every device. What they shared with another player stays theirs. Returns the devices."""
    with changing_players():
        player = players_of([device])[device]
        devices = {device, *Device.objects.filter(player=player).values_list("id", flat=True)}
        # From now on the others can upload nothing, and nobody can join.
        marks = [ForgottenDevice(mark=digest(other)) for other in devices - {device}]
        ForgottenDevice.objects.bulk_create(marks, ignore_conflicts=True)
        DeviceLink.objects.filter(Q(device__in=devices) | Q(used_by__in=devices)).delete()
    members.forget(player)
    # The tables go before the rounds, so that a round that ends meanwhile finds no player to belong to.
    _forget_tables(player, devices)
    ownership.forget(player)
    for each in {player, *devices}:
        limits.forget(each)
    with changing_players():
        Player.objects.filter(id=player).delete()  # with its devices, and last, since they lead to all the rest
        ForgottenDevice.objects.of(device).delete()
    return devices


def _forget_tables(player: str, devices: set[str]) -> None:
    places = [model.objects.filter(player=player) for model in (Seat, FormerSeat, SeatRequest)]
    with changing_players():
        slots = list(SaveSlot.objects.filter(owner__in=[player, *devices]).values_list("code", flat=True))
        rooms = [code for rows in places for code in rows.values_list("room", flat=True)]
        StoredTable.objects.lock([*slots, *rooms])
        alone = Room.objects.filter(seats__player=player, party=None).exclude(
            code__in=Seat.objects.filter(room__in=rooms).exclude(player=player).values("room")
        )
        doomed = [*slots, *alone.values_list("code", flat=True)]
        for rows in places:
            rows.delete()
        StoredTable.objects.filter(code__in=doomed).delete()
    forget_tables(doomed)
