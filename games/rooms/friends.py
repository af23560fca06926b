"""A browser's own rooms with friends."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef

from ..models import Connection, Room, Seat

_MOST = 5


class OwnRoom(NamedTuple):
    code: str
    last_active: datetime
    friend_here: bool
    awaiting: bool  # nobody has taken the other seat yet


def rooms_of(browser: str) -> list[OwnRoom]:
    """Those where the friend is now come first, and then the latest used."""
    seats = _seats([browser]).order_by("-friend_here", "-room__last_active")
    found = list(seats.values_list("room", "room__last_active", "friend_here")[:_MOST])
    rooms = Room.objects.filter(pk__in=[code for code, *_ in found])
    taken = dict(rooms.values_list("pk").annotate(Count("seats"))) if found else {}
    return [OwnRoom(code, used, here, taken.get(code) == 1) for code, used, here in found]


def waiting_for(browsers: Collection[str]) -> dict[str, list[str]]:
    """For each browser, the rooms in which its friend now sits."""
    found = defaultdict(list)
    for browser, code in _seats(browsers).filter(friend_here=True).order_by("room").values_list("browser", "room"):
        found[browser].append(code)
    return found


def _seats(browsers: Collection[str]) -> Any:
    friend = Connection.objects.live().filter(table=OuterRef("room"), seat=1 - OuterRef("number"))
    return Seat.objects.filter(browser__in=browsers, room__strangers=False).annotate(friend_here=Exists(friend))
