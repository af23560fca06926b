"""The game's socket, the same for every mode. It translates, and decides nothing."""

import logging
import time
from contextlib import suppress
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from ..codes import KEY_COOKIE, digest, valid_key
from ..engine.commands import Join, Refusal
from ..engine.position import Seat
from ..engine.table import Mode
from ..limits import OverLimit, address_key
from ..ordering.base import FateUnknown, Gone, Unavailable
from ..ordering.database import in_database
from . import messages
from .admission import Visitor, admit
from .hall import Hall, current_hall
from .link import EXTENSION, Link
from .live_table import LiveTable
from .messages import Close, Ping
from .throttle import Throttle

logger = logging.getLogger(__name__)


class TableConsumer(AsyncWebsocketConsumer):
    seat: Seat | None
    join: Join
    link: Link
    base_send: Any
    closed = False
    wants_nudges = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A plain loop: Channels' own dispatch makes a task and hops to a thread for every message.
        self.scope, self.base_send = scope, send
        self.link = scope.get("extensions", {}).get(EXTENSION) or Link()
        await receive()
        await self.accept()
        key = valid_key(scope["cookies"].get(KEY_COOKIE))
        if key is None:
            await self.hang_up(Close.NO_KEY)
            return
        hall = current_hall()
        visitor = Visitor(
            hall.worker,
            hall.new_connection(),
            digest(key),
            address_key(scope["client"][0] if scope.get("client") else ""),
            watch=b"watch=1" in scope["query_string"].split(b"&"),
            **scope["url_route"]["kwargs"],
        )
        try:
            await self._visit(hall, visitor._replace(code=visitor.code.lower()), receive)
        except Gone:
            await self.hang_up(Close.NO_TABLE)
        except OverLimit:
            await self.hang_up(Close.TOO_MUCH)
        except Unavailable as error:
            logger.warning("A socket was told to reconnect: %s", error)
            await self.hang_up(Close.RECONNECT)
        finally:
            hall.departed(visitor.connection)

    async def say(self, text: str) -> None:
        if not self.closed:
            await self.base_send({"type": "websocket.send", "text": text})

    async def hang_up(self, code: Close) -> None:
        if not self.closed:
            self.closed = True
            await self.close(int(code))

    async def _visit(self, hall: Hall, visitor: Visitor, receive: Any) -> None:
        admission = await in_database(admit, visitor)
        with hall.open(admission.code, Mode(visitor.mode), visitor.day) as live:
            await live.refresh(admission.seq)
            evicted = live.table.sitters[1].evicted
            if 0 < admission.guest_tenancy <= evicted:
                admission = await in_database(admit, visitor, evicted)
            self.seat, self.join = admission.seat, Join(visitor.connection, visitor.browser, admission.tenancy)
            await live.enter(self)
            throttle = Throttle(time.monotonic()) if settings.SPEED_RATE_LIMITS else None
            try:
                while not self.closed and (message := await receive())["type"] == "websocket.receive":
                    await self._answer(live, throttle, message.get("text"))
            finally:
                with suppress(Unavailable, Gone):
                    await live.leave(self)

    async def _answer(self, live: LiveTable, throttle: Throttle | None, text: str | None) -> None:
        id_, command = messages.parse(text)
        refusal: Refusal | None
        if throttle and not throttle.allows(time.monotonic()):
            if throttle.flooding:
                await self.hang_up(Close.TOO_MUCH)
                return
            refusal = Refusal.SLOW_DOWN
        elif command is None:
            refusal = Refusal.BAD_MESSAGE
        elif isinstance(command, Ping):
            self.wants_nudges |= command.nudges
            await self.say(messages.pong(id_))
            return
        elif self.seat is None:
            refusal = Refusal.NOT_ALLOWED
        else:
            try:
                refusal = await live.submit(self.seat, command, self, id_)
            except FateUnknown:
                await self.hang_up(Close.RECONNECT)
                return
            except Unavailable:
                refusal = Refusal.UNAVAILABLE
        if refusal:
            await self.say(messages.rejected(id_, refusal))
        if refusal is Refusal.NOT_BLOCKED:
            await live.nudge()
            live.hall.spawn(live, live.hall.ordering.nudge(live.code))
