"""What every socket of the site does: accept, know its browser, bound its rate, and say why it closes."""

import time
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import parse_qsl

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from ..codes import KEY_COOKIE, digest, valid_key
from ..engine.commands import PlayerCommand, Refusal, Why
from ..limits import OverLimit, address_key
from ..ordering.base import Gone, Unavailable
from . import messages
from .connection import EXTENSION, Link
from .messages import Close, Ping, React
from .open_tables import current_hall
from .throttle import Throttle


class SiteSocket(AsyncWebsocketConsumer):
    base_send: Any
    closed = False
    why: Why = "dropped"  # it closed

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A plain loop: Channels' own dispatch makes a task and hops to a thread for every message.
        self.scope, self.base_send, self._receive = scope, send, receive
        self.link: Link = scope.get("extensions", {}).get(EXTENSION) or Link()
        await receive()
        await self.accept()
        key = valid_key(scope["cookies"].get(KEY_COOKIE))
        if key is None:
            await self.hang_up(Close.NO_KEY)
            return
        self.hall = current_hall()
        self.connection, self.browser = self.hall.new_connection(), digest(key)
        self.address = address_key(scope["client"][0] if scope.get("client") else "")
        self.query = dict(parse_qsl(scope["query_string"][:200].decode()))
        try:
            await self.visit(**scope["url_route"]["kwargs"])
        except Gone:
            await self.hang_up(Close.NO_TABLE)
        except OverLimit:
            await self.hang_up(Close.TOO_MUCH)
        except Unavailable:
            self.hall.counters.refused += not self.link.gone
            await self.hang_up(Close.RECONNECT)

    async def visit(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError

    def pinged(self, ping: Ping) -> None:
        pass

    async def commands(self) -> AsyncIterator[tuple[str | None, PlayerCommand | React]]:
        """Until the socket closes. Pings, bad messages and those over the rate limit are answered here."""
        throttle = Throttle(time.monotonic()) if settings.SPEED_RATE_LIMITS else None
        while not self.closed:
            message = await self._receive()
            if message["type"] != "websocket.receive":
                self.closed = True
                if self.link.stopping or message.get("code") in (1000, 1001):
                    self.why = "restart" if self.link.stopping else "left"
                return
            id_, command = messages.parse(message.get("text"))
            if throttle and not throttle.allows(time.monotonic()):
                await (self.hang_up(Close.TOO_MUCH) if throttle.flooding else self.refuse(id_, Refusal.SLOW_DOWN))
            elif command is None:
                await self.refuse(id_, Refusal.BAD_MESSAGE)
            elif isinstance(command, Ping):
                await self.say(messages.pong(id_))
                self.pinged(command)
            else:
                yield id_, command

    async def say(self, text: str) -> None:
        if not self.closed:
            await self.base_send({"type": "websocket.send", "text": text})

    async def refuse(self, id_: str | None, reason: Refusal) -> None:
        await self.say(messages.rejected(id_, reason))

    async def hang_up(self, code: Close) -> None:
        if not self.closed:
            self.closed = True
            if code is Close.RECONNECT:
                self.why = "restart"
            await self.close(int(code))
