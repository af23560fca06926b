"""The socket that keeps a page's notices about its player's rooms true. It sends parts of the page, for htmx."""

import asyncio
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from ..codes import find_code
from ..consumers.waiting import WaitingConsumer, friends_group, notify
from ..models import Connection
from ..ordering.batches import Batches
from . import notices

_read = Batches(notices.read)


class FriendsConsumer(WaitingConsumer):
    """`room` in its query is the room that the page shows, and `solo` says that it is a solo table."""

    _told: notices.Notices | None = None
    _callers: tuple[str, ...] = ()  # the rooms that call, the latest to begin first
    _reminder: asyncio.Task[None] | None = None

    async def enter(self) -> None:
        self._sent: dict[str, str] = {}
        await self.join_group(friends_group(self.player))
        self.arrive(Connection.Kind.NOTICES)
        await self._tell()

    async def news(self, event: dict[str, Any]) -> None:
        await self._tell()

    async def leave(self) -> None:
        if self._reminder:
            self._reminder.cancel()

    async def _tell(self) -> None:
        room = find_code(self.query.get("room", "")) or ""
        told = await _read(notices.Page(self.player, room=room, solo="solo" in self.query))
        self._look_again_in(told.true_for)
        if told == self._told:
            return
        self._told = told
        # A part is sent only when it has changed, so that a notice that was closed stays closed.
        changed = {name: html for name, html in self._parts(told).items() if self._sent.get(name) != html}
        self._sent |= changed
        if changed:
            await self.say("".join(changed.values()))

    def _parts(self, told: notices.Notices) -> dict[str, str]:
        calling = {room.code: room for room in told.calling}
        new = [code for code in calling if code not in self._callers]
        self._callers = (*new, *(code for code in self._callers if code in calling))
        context = {"notices": told, "caller": calling[self._callers[0]] if calling else None}
        names = ["friend_call", "own_rooms"]
        if told.page.room:
            names.append("seat_call")
        else:
            names.append("way_back")
        if told.this_room:
            names.append("names")
        with translation.override(self.language or settings.LANGUAGE_CODE):
            return {name: render_to_string(f"games/parts/{name}.html", context) for name in names}

    def _look_again_in(self, seconds: float | None) -> None:
        async def remind(seconds: float) -> None:
            await asyncio.sleep(seconds)
            await notify(friends_group(self.player))

        if self._reminder:
            self._reminder.cancel()
        self._reminder = None if seconds is None or self.closed else asyncio.create_task(remind(seconds))
