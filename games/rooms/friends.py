"""A browser's own rooms with friends."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count

from ..models import Room, Seat

_MOST = 5


class OwnRoom(NamedTuple):
    code: str
    last_active: datetime
    friend_here: bool
    awaiting: bool  # nobody has taken the other seat yet


def rooms_of(browser: str) -> list[OwnRoom]:
    """Those where the friend is now come first, and then the latest used."""
    seats = Seat.objects.filter(browser=browser).between_friends().order_by("-friend_here", "-room__last_active")
    found = list(seats.values_list("room", "room__last_active", "friend_here")[:_MOST])
    rooms = Room.objects.filter(pk__in=[code for code, *_ in found])
    taken = dict(rooms.values_list("pk").annotate(Count("seats"))) if found else {}
    return [OwnRoom(code, used, here, taken.get(code) == 1) for code, used, here in found]


def waiting_for(browsers: Collection[str]) -> dict[str, list[str]]:
    """For each browser, the rooms in which its friend now sits."""
    found = defaultdict(list)
    seats = Seat.objects.filter(browser__in=browsers).between_friends()
    for browser, code in seats.filter(friend_here=True).order_by("room").values_list("browser", "room"):
        found[browser].append(code)
    return found
