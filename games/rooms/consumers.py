"""The sockets that wait for a stranger, and for a friend to come to one's room."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import ClassVar, Self

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from ..codes import find_code
from ..consumers.messages import Close
from ..consumers.waiting import WaitingConsumer, friends_group, notify
from ..engine.position import BOTH
from ..models import Seat, Seeker
from ..ordering.base import Unavailable
from ..ordering.database import in_database
from . import friends, names, seat_requests, strangers

_BETWEEN_PASSES = 0.2  # seconds, at least, from one pass of pairing to the next


class FriendsConsumer(WaitingConsumer):
    """With `language`, it sends a page its notices. With `room` too, the page is that room's."""

    waiting: ClassVar[set["FriendsConsumer"]] = set()
    notices: dict[str, str]
    arrivals: tuple[str, ...] = ()  # the rooms in which a friend sits, the latest to come first

    async def enter(self) -> None:
        self.room, self.sent = find_code(self.query.get("room", "")), dict[str, str]()
        await self.join_group(friends_group(self.browser))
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
    found = friends.waiting_for({socket.browser for socket in sockets})
    rooms = {socket.room for socket in sockets if socket.room}
    seats = Seat.objects.filter(room__in=rooms, room__strangers=False).values_list("room", "number", "browser")
    holders, requests = {(room, number): browser for room, number, browser in seats}, seat_requests.first_in(rooms)
    named = names.of_browsers([*holders.values(), *(each.browser for each in requests.values())])
    for socket in sockets:
        here = [code for code in found.get(socket.browser, ()) if code != socket.room]
        new = [code for code in here if code not in socket.arrivals]
        socket.arrivals = (*new, *(code for code in socket.arrivals if code in here))
        pair = [holders.get((socket.room or "", number), "") for number in BOTH]
        seated = socket.browser in pair
        request = requests.get((socket.room or "", 1 - pair.index(socket.browser))) if seated else None
        if socket.language:
            code = socket.arrivals[0] if socket.arrivals else ""
            friend = friends.friends_in([code], socket.browser).get(code, "") if code else ""
            socket.notices = {"friend": _notice("friend_call", socket.language, code, friend)}
            if socket.room:
                socket.notices["names"] = _notice("names", "en", *(named.get(each, "") * seated for each in pair))
                asking = (request.id, named.get(request.browser, "")) if request else ()
                socket.notices["seat"] = _notice("seat_call", socket.language, socket.room, *asking)


@lru_cache(maxsize=4096)
def _notice(template: str, language: str, *values: object) -> str:
    with translation.override(language):
        return render_to_string(f"games/parts/{template}.html", {"values": values})


class StrangerConsumer(WaitingConsumer):
    waiting: ClassVar[set["StrangerConsumer"]] = set()  # A socket leaves this once it has been paired.
    _closed: ClassVar[set[str]] = set()  # connections whose rows have yet to be deleted
    _pairing: ClassVar[asyncio.Task[None] | None] = None
    _paired_at: ClassVar[float] = 0

    async def enter(self) -> None:
        group = strangers.search_group(self.browser)
        await self.join_group(group)
        await self.in_turn(strangers.line_up, self.browser, self.address, self.connection)
        await notify(group)  # It may hold an older socket, which has now lost its place.
        self.waiting.add(self)
        while not (self.told or self.closed):
            await self._pair_and_tell()

    async def leave_group(self) -> None:
        self._closed.add(self.connection)
        if self in self.waiting or not self.told:  # Nobody may be paired with someone who has gone.
            with suppress(Unavailable):
                await self._delete_closed()
        await super().leave_group()

    @classmethod
    async def _pair_and_tell(cls) -> None:
        """All who arrive between two passes share the second, so a crowd costs few queries."""
        if cls._pairing is None or cls._pairing.done():
            cls._pairing = asyncio.create_task(cls._pair())
        await asyncio.shield(cls._pairing)

    @classmethod
    async def _pair(cls) -> None:
        await asyncio.sleep(cls._paired_at + _BETWEEN_PASSES - time.monotonic())
        cls._paired_at = time.monotonic()
        paired = set(await in_database(strangers.pair_waiting))
        elsewhere = paired - {socket.browser for socket in cls.waiting}
        await cls.refresh(list(cls.waiting))
        for browser in elsewhere:
            await notify(strangers.search_group(browser))

    @classmethod
    async def refresh(cls, sockets: list[Self]) -> None:
        found = await in_database(strangers.rooms_found, [socket.connection for socket in sockets])
        for socket in filter(cls.waiting.__contains__, sockets):
            if socket.connection not in found:
                await socket.hang_up(Close.SUPERSEDED)
            elif room := found[socket.connection]:
                cls.waiting.remove(socket)
                await socket.tell(type="paired", room=reverse("room", args=[room]))
            else:
                await socket.tell(type="waiting")

    @classmethod
    async def refresh_all(cls) -> None:
        await cls._delete_closed()
        if cls.waiting:
            await cls._pair_and_tell()

    @classmethod
    async def _delete_closed(cls) -> None:
        if closed := list(cls._closed):
            cls._closed.clear()
            try:
                await in_database(strangers.end_searches, Seeker.objects.filter(connection__in=closed))
            except Unavailable:
                cls._closed.update(closed)
                raise
