"""What a page is told of its player's rooms, and telling the open pages when that changes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..consumers import presence
from ..consumers.waiting import friends_group, notify, notify_from_view
from ..models import Connection, Room, Seat, clock
from ..ordering.database import in_database
from . import friends, seat_requests
from .friends import OwnRoom

_LISTED = 8
_STRANGER_SECONDS = 2  # A round's end is not announced, so a page that points to one looks again so often.


class Page(NamedTuple):
    player: str
    room: str = ""  # if it is a room's
    solo: bool = False  # It is the first page, or another solo table.


class Notices(NamedTuple):
    page: Page
    rooms: list[OwnRoom]
    stranger_room: str  # of an unfinished round

    @property
    def listed(self) -> list[OwnRoom]:
        return self.rooms[:_LISTED]

    @property
    def this_room(self) -> OwnRoom | None:
        return next((room for room in self.rooms if room.code == self.page.room), None)

    @property
    def calling(self) -> list[OwnRoom]:
        """The other rooms in which a friend sits, or someone asks for a seat."""
        return [room for room in self.rooms if room.code != self.page.room and (room.friend_here or room.asker)]

    @property
    def true_for(self) -> float | None:
        """The seconds after which time alone may have changed these."""
        if self.stranger_room:
            return _STRANGER_SECONDS
        ends = [room.asker.until for room in self.rooms if room.asker]
        return (min(ends) - clock.now()).total_seconds() if ends else None


def read(pages: Sequence[Page]) -> list[Notices]:
    rooms = friends.rooms_of({page.player for page in pages})
    strangers = friends.rounds_with_strangers({page.player for page in pages if not page.room})
    return [
        Notices(page=page, rooms=rooms[page.player], stranger_room="" if page.room else strangers.get(page.player, ""))
        for page in pages
    ]


def tell_holders(rooms: Collection[str], also: Collection[str] = ()) -> None:
    """From a view: something has changed in these rooms, or for these players."""
    for player in {*also, *holders_of(rooms)}:
        notify_from_view(friends_group(player))


@presence.on_change
async def _tell_of_comings_and_goings(changed: list[Connection]) -> None:
    if at_tables := [each for each in changed if each.table_id]:
        for player in await in_database(_concerned_by, at_tables):
            await notify(friends_group(player))


def _concerned_by(changed: list[Connection]) -> set[str]:
    """A watcher concerns the holders only if they have asked for a seat."""
    asked = seat_requests.review(changed)
    return holders_of(asked | {each.table_id for each in changed if each.table_id and each.seat is not None})


def holders_of(rooms: Collection[str]) -> set[str]:
    return set(Seat.objects.filter(room__in=rooms, room__kind=Room.Kind.FRIENDS).values_list("player", flat=True))
