"""The sockets that wait for a stranger, and for a friend to come to one's room."""

from contextlib import suppress
from typing import ClassVar, Self

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from ..consumers.messages import Close
from ..consumers.waiting import WaitingConsumer, friends_group, notify
from ..models import Seeker
from ..ordering.base import Unavailable
from ..ordering.database import in_database
from . import friends, strangers


class FriendsConsumer(WaitingConsumer):
    waiting: ClassVar[set["FriendsConsumer"]] = set()
    rooms: list[str] | None = None

    async def enter(self) -> None:
        await self.join_group(friends_group(self.browser))
        self.waiting.add(self)
        await self._tell_rooms(await self.in_turn(friends.waiting_for, [self.browser]))

    @classmethod
    async def refresh(cls, sockets: list[Self]) -> None:
        found = await in_database(friends.waiting_for, {socket.browser for socket in sockets})
        for socket in sockets:
            await socket._tell_rooms(found)

    async def _tell_rooms(self, found: dict[str, list[str]]) -> None:
        rooms = [reverse("room", args=[code]) for code in found.get(self.browser, ())]
        if not self.language:
            await self.tell(type="friends", rooms=rooms)
        elif rooms != self.rooms:
            with translation.override(self.language):
                await self.say(render_to_string("games/parts/friend_call.html", {"rooms": rooms}))
        self.rooms = rooms


class StrangerConsumer(WaitingConsumer):
    waiting: ClassVar[set["StrangerConsumer"]] = set()  # A socket leaves this once it has been paired.
    _closed: ClassVar[set[str]] = set()  # connections whose rows have yet to be deleted

    async def enter(self) -> None:
        await self.join_group(strangers.search_group(self.browser))
        paired = await self.in_turn(self._line_up)
        self.waiting.add(self)
        await self.refresh([self])
        # This browser's own group may hold an older socket, which has now lost its place.
        for browser in {self.browser, *paired}:
            await notify(strangers.search_group(browser))

    async def leave_group(self) -> None:
        self._closed.add(self.connection)
        with suppress(Unavailable):
            await self._delete_closed()
        await super().leave_group()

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
            await in_database(strangers.pair_waiting)
        await super().refresh_all()

    @classmethod
    async def _delete_closed(cls) -> None:
        if closed := list(cls._closed):
            cls._closed.clear()
            try:
                await in_database(Seeker.objects.filter(connection__in=closed).delete)
            except Unavailable:
                cls._closed.update(closed)
                raise

    def _line_up(self) -> list[str]:
        strangers.line_up(self.browser, self.address, self.connection)
        return strangers.pair_waiting()
