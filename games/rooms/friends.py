"""A player's own rooms: who is in them, and what waits there."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, Subquery

from ..engine import stored
from ..engine.table import Phase
from ..models import Connection, FormerSeat, Room, Seat, clock
from . import names, seat_requests


class Asker(NamedTuple):
    request: int
    name: str
    until: datetime


class OwnRoom(NamedTuple):
    code: str
    last_active: datetime
    seat: int
    own_name: str
    name: str  # the friend's, if they have one
    friend_here: bool
    vacant: bool  # Nobody holds the other seat.
    friend_left: bool  # for good
    asker: Asker | None  # who asks for the friend's seat

    @property
    def names(self) -> tuple[str, str]:
        """By seat."""
        return (self.own_name, self.name) if self.seat == 0 else (self.name, self.own_name)


def rooms_of(players: Collection[str]) -> dict[str, list[OwnRoom]]:
    """Those where the friend is now come first, and then the latest used."""
    other_seat = {"room": OuterRef("room"), "number": 1 - OuterRef("number")}
    seats = list(
        Seat.objects.filter(player__in=players, room__kind=Room.Kind.FRIENDS)
        .annotate(
            friend=Subquery(Seat.objects.filter(**other_seat).values("player")),
            friend_here=Exists(Connection.objects.live().filter(table=OuterRef("room"), seat=1 - OuterRef("number"))),
            someone_left=Exists(FormerSeat.objects.filter(room=OuterRef("room"), how=FormerSeat.How.LEFT)),
        )
        .order_by("-friend_here", "-room__last_active")
        .values(
            "player", "number", "room", "room__last_active", "room__played", "friend", "friend_here", "someone_left"
        )
    )
    found: dict[str, list[OwnRoom]] = {player: [] for player in players}
    if not seats:
        return found
    requests = seat_requests.first_in([seat["room"] for seat in seats])
    friends = (seat["friend"] for seat in seats if seat["friend"])
    named = names.of_players({*players, *friends, *(request.player for request in requests.values())})
    for seat in seats:
        vacant, request, asker = seat["friend"] is None, requests.get(seat["room"]), None
        friend_here = seat["friend_here"] and not vacant
        if request and not vacant and not friend_here:
            asker = Asker(request=request.id, name=named.get(request.player, ""), until=request.expires_at)
        room = OwnRoom(
            code=seat["room"],
            last_active=seat["room__last_active"],
            seat=seat["number"],
            own_name=named.get(seat["player"], ""),
            name=named.get(seat["friend"], ""),
            friend_here=friend_here,
            vacant=vacant,
            friend_left=vacant and (seat["number"] == 1 or seat["someone_left"] or seat["room__played"]),
            asker=asker,
        )
        found[seat["player"]].append(room)
    return found


def rounds_with_strangers(players: Collection[str]) -> dict[str, str]:
    """For each player who has one, the room of a round that is unfinished, and whose clock may yet be running."""
    lately = clock.now() - timedelta(milliseconds=2 * settings.SPEED_PATIENCE_MS)
    seats = Seat.objects.filter(player__in=players, room__kind=Room.Kind.STRANGERS, room__last_active__gt=lately)
    found = {}
    for player, code, state in seats.values_list("player", "room", "room__state"):
        with suppress(stored.NewerFormat):
            if (table := stored.load(state)) and table.phase is not Phase.FINISHED:
                found[player] = code
    return found
