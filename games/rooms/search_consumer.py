"""The socket that waits for a stranger."""

import asyncio
import time
from contextlib import suppress
from typing import ClassVar, Self

from django.urls import reverse

from ..consumers.messages import Close
from ..consumers.waiting import WaitingConsumer, notify
from ..models import Seeker
from ..ordering.base import Unavailable
from ..ordering.database import in_database
from . import strangers

_BETWEEN_PASSES = 0.2  # seconds, at least, from one pass of pairing to the next


class StrangerConsumer(WaitingConsumer):
    waiting: ClassVar[set["StrangerConsumer"]] = set()  # A socket leaves this once it has been paired.
    _closed: ClassVar[set[str]] = set()  # connections whose rows have yet to be deleted
    _pairing: ClassVar[asyncio.Task[None] | None] = None
    _paired_at: ClassVar[float] = 0

    async def enter(self) -> None:
        group = strangers.search_group(self.player)
        await self.join_group(group)
        await self.in_turn(strangers.line_up, self.player, self.address, self.connection)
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
        elsewhere = paired - {socket.player for socket in cls.waiting}
        await cls.refresh(list(cls.waiting))
        for player in elsewhere:
            await notify(strangers.search_group(player))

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
