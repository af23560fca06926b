"""Daphne on a socket that is already listening, with the bounds that it has no options for."""

import asyncio
import faulthandler
import signal
import socket
from collections.abc import Callable, Coroutine
from typing import Any

import autobahn.websocket.protocol

from daphne.server import Server  # isort: skip (installs the reactor)
from django.conf import settings
from twisted.internet import defer, reactor
from twisted.logger import STDLibLogObserver, globalLogPublisher

from games.consumers.connection import EXTENSION, ConnectionState
from games.limits import MESSAGE_BYTES

from ..pages import GONE
from .game_protocol import GameProtocol
from .requests import BoundedFactory

_reactor: Any = reactor
# Autobahn lays out each new socket's settings for a debug log that is off. That was a quarter of a connection's cost.
autobahn.websocket.protocol.pformat = lambda _settings: ""  # type: ignore[attr-defined, assignment, misc]


class SiteServer(Server):  # type: ignore[misc]
    def __init__(
        self,
        application: Any,
        listener: socket.socket,
        started: Callable[[], Coroutine[Any, Any, object]],
        stopping: Callable[[], Coroutine[Any, Any, None]],
    ) -> None:
        super().__init__(
            application,
            endpoints=["adopted when ready"],
            websocket_max_message_size=MESSAGE_BYTES,
            websocket_max_frame_size=MESSAGE_BYTES,
            ready_callable=self._ready,
            signal_handlers=False,
        )
        self.endpoints: list[str] = []
        self.sockets: set[GameProtocol] = set()
        self._listener, self._started, self._stopping = listener, started, stopping
        self._signalled = False

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        """Tell the application what ASGI does not: a socket's round trip, and whether a waiting client has gone."""
        if isinstance(protocol, GameProtocol):
            protocol.link = ConnectionState(measure=protocol.measure)
            scope["extensions"] = {EXTENSION: protocol.link}
        else:
            scope["extensions"] = {GONE: lambda: protocol.channel is None}
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """A socket's message needs none of Daphne's checks, since its protocol knows whether it is open."""
        if message["type"] == "websocket.send":
            protocol.send_text(message["text"])
        else:
            await super().handle_reply(protocol, message)

    def kill_all_applications(self) -> Any:
        """Daphne would cancel the consumers. Their sockets are closed instead, so that they pause the tables."""
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._stop()))

    def _ready(self) -> None:
        # Daphne sends Twisted's log nowhere, and with it any exception in a protocol's callback.
        globalLogPublisher.addObserver(STDLibLogObserver("twisted"))  # type: ignore[arg-type]
        self.ws_factory.protocol = GameProtocol
        # Say why a socket is closed (1009 for an oversized message), and give a slow link time to hear it.
        self.ws_factory.setProtocolOptions(failByDrop=False, closeHandshakeTimeout=3)
        # Autobahn copies into each socket those of the factory's settings that its class lacks.
        for name in GameProtocol.CONFIG_ATTRS:
            value = getattr(self.ws_factory, name)
            if not (hasattr(GameProtocol, name) or callable(value)):  # A function would become a method.
                setattr(GameProtocol, name, value)
        self._port = _reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, BoundedFactory(self))
        self._opening = asyncio.ensure_future(self._started())
        for signum in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_event_loop().add_signal_handler(signum, self._begin_to_stop)

    def _begin_to_stop(self) -> None:
        """A terminal or a platform signals every process, and the supervisor then signals its workers again."""
        if not self._signalled:
            self._signalled = True
            # The supervisor has a deadline too, unless the signal was for this worker alone.
            faulthandler.dump_traceback_later(settings.SPEED_STOP_SECONDS + 1, exit=True)
            self.stop()

    async def _stop(self) -> None:
        self._port.stopReading()
        for protocol in list(self.sockets):
            protocol.link.stopping = True
            protocol.dropConnection(abort=True)
        if running := [task for details in self.connections.values() if (task := details.get("application_instance"))]:
            await asyncio.wait(running, timeout=3)
        await self._stopping()
