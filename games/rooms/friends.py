"""A browser's own rooms: who is in them, and what waits there."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings

from ..engine import stored
from ..engine.table import Phase
from ..models import Room, Seat, clock
from . import names

_MOST = 8


class OwnRoom(NamedTuple):
    code: str
    last_active: datetime
    friend_here: bool
    awaiting: bool  # Nobody has taken the other seat yet.
    name: str  # the friend's, if they have one


def rooms_of(player: str) -> list[OwnRoom]:
    """Those where the friend is now come first, and then the latest used."""
    seats = Seat.objects.filter(player=player).between_friends().order_by("-friend_here", "-room__last_active")
    found = list(seats.values_list("room", "room__last_active", "friend_here")[:_MOST])
    friends = friends_in([code for code, *_ in found], player)
    return [OwnRoom(code, used, here, code not in friends, friends.get(code, "")) for code, used, here in found]


def friends_in(rooms: Collection[str], player: str) -> dict[str, str]:
    """For each room whose other seat is taken, its holder's name or an empty string."""
    friends = dict(Seat.objects.filter(room__in=rooms).exclude(player=player).values_list("room", "player"))
    named = names.of_players(friends.values())
    return {code: named.get(friend, "") for code, friend in friends.items()}


def waiting_for(players: Collection[str]) -> dict[str, list[str]]:
    """For each browser, the rooms in which its friend now sits, the newest first."""
    found = defaultdict(list)
    seats = Seat.objects.filter(player__in=players).between_friends().filter(friend_here=True)
    for player, code in seats.order_by("-room__created_at").values_list("player", "room"):
        found[player].append(code)
    return found


def round_with_a_stranger(player: str) -> str | None:
    """The room of one that is unfinished, and whose clock may yet be running."""
    lately = clock.now() - timedelta(milliseconds=2 * settings.SPEED_PATIENCE_MS)
    seats = Seat.objects.filter(player=player, room__kind=Room.Kind.STRANGERS, room__last_active__gt=lately)
    for code, state in seats.values_list("room", "room__state"):
        with suppress(stored.NewerFormat):
            if (table := stored.load(state)) and table.phase is not Phase.FINISHED:
                return code
    return None
