"""Bringing open sockets, tables and parties into line, after devices have changed their player."""

from collections.abc import Collection
from typing import NamedTuple

from ..consumers.table_access import drop_devices, player_merged, seats_changed
from ..consumers.waiting import notify_from_view
from ..models import Member, Party, Seat
from ..parties import referee
from ..rooms import notices
from .linking import Move


class Places(NamedTuple):
    rooms: list[str]
    parties: list[str]


def places_of(player: str) -> Places:
    rooms = list(Seat.objects.filter(player=player).values_list("room", flat=True))
    joined = Member.objects.filter(player=player).values_list("party", flat=True)
    hosted = Party.objects.filter(host=player).values_list("code", flat=True)
    return Places(rooms=rooms, parties=list({*joined, *hosted}))


def after_linking(move: Move) -> None:
    """No socket closes, so a round in play goes on."""
    if move.old == move.new:
        return
    player_merged(*move)
    places = places_of(move.new)
    # A seat can only have been given up in a room where the player is now alone.
    shared = Seat.objects.filter(room__in=places.rooms).exclude(player=move.new).values_list("room", flat=True)
    for room in set(places.rooms).difference(shared):
        seats_changed(room)
    _tell(places)


def after_unlinking(device: str, move: Move) -> None:
    if move.old != move.new:
        player_merged(*move)
    drop_devices([device])


def after_forgetting(devices: Collection[str], places: Places) -> None:
    for room in places.rooms:
        seats_changed(room)
    drop_devices(devices)
    _tell(places)


def _tell(places: Places) -> None:
    notices.tell_holders(places.rooms)
    for party in places.parties:
        notify_from_view(referee.party_group(party))
