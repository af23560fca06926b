"""The socket that waits for a friend to come to one's room."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, Self

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from ..codes import find_code
from ..consumers.waiting import WaitingConsumer, friends_group
from ..engine.position import BOTH
from ..models import Room, Seat
from ..ordering.database import in_database
from . import friends, names, seat_requests


class FriendsConsumer(WaitingConsumer):
    """With `language`, it sends a page its notices. With `room` too, the page is that room's."""

    waiting: ClassVar[set["FriendsConsumer"]] = set()
    notices: dict[str, str]
    arrivals: tuple[str, ...] = ()  # the rooms in which a friend sits, the latest to come first

    async def enter(self) -> None:
        self.room, self.sent = find_code(self.query.get("room", "")), dict[str, str]()
        await self.join_group(friends_group(self.player))
        await self.in_turn(_read_notices, [self])
        self.waiting.add(self)
        await self.tell_notices()

    @classmethod
    async def refresh(cls, sockets: list[Self]) -> None:
        await in_database(_read_notices, sockets)
        for socket in sockets:
            await socket.tell_notices()

    async def tell_notices(self) -> None:
        if not self.language:
            await self.tell(type="friends", rooms=[reverse("room", args=[code]) for code in self.arrivals])
            return
        # A part is sent only when it has changed, so that a notice that was closed stays closed.
        changed = {name: html for name, html in self.notices.items() if self.sent.get(name) != html}
        self.sent |= changed
        if changed:
            await self.say("".join(changed.values()))


def _read_notices(sockets: Sequence[FriendsConsumer]) -> None:
    found = friends.waiting_for({socket.player for socket in sockets})
    rooms = {socket.room for socket in sockets if socket.room}
    seats = Seat.objects.filter(room__in=rooms, room__kind=Room.Kind.FRIENDS).values_list("room", "number", "player")
    holders, requests = {(room, number): player for room, number, player in seats}, seat_requests.first_in(rooms)
    named = names.of_players([*holders.values(), *(each.player for each in requests.values())])
    for socket in sockets:
        here = [code for code in found.get(socket.player, ()) if code != socket.room]
        new = [code for code in here if code not in socket.arrivals]
        socket.arrivals = (*new, *(code for code in socket.arrivals if code in here))
        pair = [holders.get((socket.room or "", number), "") for number in BOTH]
        seated = socket.player in pair
        request = requests.get((socket.room or "", 1 - pair.index(socket.player))) if seated else None
        if socket.language:
            code = socket.arrivals[0] if socket.arrivals else ""
            friend = friends.friends_in([code], socket.player).get(code, "") if code else ""
            socket.notices = {"friend": _notice("friend_call", socket.language, code, friend)}
            if socket.room:
                socket.notices["names"] = _notice("names", "en", *(named.get(each, "") * seated for each in pair))
                asking = (request.id, named.get(request.player, "")) if request else ()
                socket.notices["seat"] = _notice("seat_call", socket.language, socket.room, *asking)


@lru_cache(maxsize=4096)
def _notice(template: str, language: str, *values: object) -> str:
    with translation.override(language):
        return render_to_string(f"games/parts/{template}.html", {"values": values})
