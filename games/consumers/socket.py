"""What every socket of the site does: accept, know its browser, bound its rate, and say why it closes."""

import time
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar
from urllib.parse import parse_qsl

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from ..codes import KEY_COOKIE, former_browser, valid_key
from ..engine.commands import PlayerCommand, Refusal
from ..identity import identify
from ..limits import OverLimit, address_key
from ..ordering.base import Gone, Unavailable
from ..ordering.database import in_database
from . import messages
from .connection import EXTENSION, ConnectionState
from .messages import Close, Ping, React
from .process import this_process
from .throttle import Throttle

P = ParamSpec("P")
T = TypeVar("T")

_LONGEST_WAIT = 8  # A page gives up after ten seconds.


class SiteConsumer(AsyncWebsocketConsumer):
    scope: Any
    base_send: Any
    closed = False

    async def enter(self, *args: Any, **kwargs: Any) -> None:
        """Called with the route's arguments once the browser is known. It may raise Gone, OverLimit or Unavailable."""
        raise NotImplementedError

    async def command(self, id_: str | None, command: PlayerCommand | React) -> Refusal | None:
        return Refusal.NOT_ALLOWED

    def pinged(self, ping: Ping) -> None:
        pass

    async def dispatch(self, message: Any) -> None:
        """Channels' own hops to a thread first, to close database connections that `in_database` has closed."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        # A close code reaches the browser only after the socket has been accepted.
        await self.accept()
        scope, self.process = self.scope, this_process()
        self.link: ConnectionState = scope.get("extensions", {}).get(EXTENSION) or ConnectionState()
        self._throttle = Throttle(time.monotonic()) if settings.SPEED_RATE_LIMITS else None
        key = valid_key(scope["cookies"].get(KEY_COOKIE))
        if key is None:
            await self.hang_up(Close.NO_KEY)
            return
        self.connection = self.process.new_connection()
        self.former = former_browser(scope["cookies"])
        self.address = address_key(scope["client"][0] if scope.get("client") else "")
        self.query = dict(parse_qsl(scope["query_string"][:200].decode()))
        await self.or_hang_up(self._identify_and_enter(key))

    async def _identify_and_enter(self, key: str) -> None:
        self.device, self.player = await self.in_turn(identify, key)
        await self.enter(**self.scope["url_route"]["kwargs"])

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.closed:
            return
        id_, command = messages.parse(text_data)
        if self._throttle and not self._throttle.allows(time.monotonic()):
            await (self.hang_up(Close.TOO_MUCH) if self._throttle.flooding else self.refuse(id_, Refusal.SLOW_DOWN))
        elif command is None:
            await self.refuse(id_, Refusal.BAD_MESSAGE)
        elif isinstance(command, Ping):
            await self.say(messages.pong(id_))
            self.pinged(command)
        elif refusal := await self.command(id_, command):
            await self.refuse(id_, refusal)

    async def in_turn(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do a new socket's database work, behind those that came before it. Nothing is done for one that has gone."""
        async with self.process.admissions.turn(_LONGEST_WAIT):
            if self.link.gone:
                raise Unavailable("the socket has closed", "queue")
            return await in_database(work, *args, **kwargs)

    async def or_hang_up(self, work: Coroutine[Any, Any, object]) -> None:
        try:
            await work
        except Gone:
            await self.hang_up(Close.NO_TABLE)
        except OverLimit:
            await self.hang_up(Close.TOO_MUCH)
        except Unavailable:
            self.process.counters.refused += not self.link.gone
            await self.hang_up(Close.RECONNECT)

    async def say(self, text: str) -> None:
        if not self.closed:
            await self.base_send({"type": "websocket.send", "text": text})

    async def refuse(self, id_: str | None, reason: Refusal) -> None:
        await self.say(messages.rejected(id_, reason))

    async def hang_up(self, code: Close) -> None:
        if not self.closed:
            self.closed = True
            await self.close(int(code))
