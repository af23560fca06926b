"""What every socket of the site does: accept, know its player, bound its rate, and say why it closes."""

import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, ParamSpec, TypeVar
from urllib.parse import parse_qsl

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from ..codes import KEY_COOKIE, valid_key
from ..engine.commands import PlayerCommand, Refusal
from ..identity import Identity
from ..limits import OverLimit, address_key
from ..models import Connection
from ..ordering.base import Gone, Unavailable
from ..ordering.database import in_database
from . import messages
from .admission import identify_socket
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
    connection = ""

    async def enter(self, *args: Any, **kwargs: Any) -> None:
        """Called with the route's arguments once the player is known. It may raise Gone, OverLimit or Unavailable."""
        raise NotImplementedError

    async def command(self, id_: str | None, command: PlayerCommand | React) -> Refusal | None:
        return Refusal.NOT_ALLOWED

    def pinged(self) -> None:
        pass

    async def dispatch(self, message: Any) -> None:
        """Channels' own hops to a thread first, to close database connections that `in_database` has closed."""
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        """Channels' own hops to a thread here too."""
        raise StopConsumer

    async def connect(self) -> None:
        # A close code reaches the browser only after the socket has been accepted.
        await self.accept()
        scope, self.process = self.scope, this_process()
        self.connection_state: ConnectionState = scope.get("extensions", {}).get(EXTENSION) or ConnectionState()
        self._throttle = Throttle(time.monotonic()) if settings.SPEED_RATE_LIMITS else None
        if valid_key(scope["cookies"].get(KEY_COOKIE)) is None:
            await self.hang_up(Close.NO_KEY)
            return
        self.connection = self.process.new_connection()
        self.address = address_key(scope["client"][0] if scope.get("client") else "")
        self.query = dict(parse_qsl(scope["query_string"][:200].decode()))
        await self.or_hang_up(self.identify_and_enter(**scope["url_route"]["kwargs"]))

    async def identify_and_enter(self, **route: Any) -> None:
        async with self.turn():
            identity = await self.process.unless_devices_change(lambda: identify_socket(self.scope["cookies"]))
        self.known_as(identity)
        await self.enter(**route)

    def known_as(self, identity: Identity) -> None:
        self.device, self.player = identity
        self.process.sockets.add(self)

    async def change_player(self, player: str) -> None:
        """Its device has been linked to another. The socket stays open."""
        self.player = player
        self.process.presence.change_player(self.connection, player)

    def arrive(
        self, kind: Connection.Kind, party: str | None = None, table: str | None = None, seat: int | None = None
    ) -> None:
        """Count as here, until the socket closes. Raises OverLimit."""
        row = Connection(
            id=self.connection,
            worker_id=self.process.id,
            kind=kind,
            player=self.player,
            device=self.device,
            address=self.address,
            table_id=table,
            seat=seat,
            party_id=party,
        )
        self.process.presence.arrive(row)

    def depart(self) -> None:
        if self.connection:
            self.process.sockets.discard(self)
            self.process.presence.depart(self.connection)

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
            self.pinged()
        elif refusal := await self.command(id_, command):
            await self.refuse(id_, refusal)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """For a new socket's database work, behind those that came before it. One that has gone gets no turn."""
        async with self.process.admissions.turn(_LONGEST_WAIT):
            if self.connection_state.gone:
                raise Unavailable("the socket has closed", "queue")
            yield

    async def in_turn(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        async with self.turn():
            return await in_database(work, *args, **kwargs)

    async def or_hang_up(self, work: Coroutine[Any, Any, object]) -> None:
        try:
            await work
        except Gone:
            await self.hang_up(Close.NO_TABLE)
        except OverLimit:
            await self.hang_up(Close.TOO_MUCH)
        except Unavailable:
            self.process.counters.refused += not self.connection_state.gone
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
