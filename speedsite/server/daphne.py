"""Daphne on a socket that is already listening, with one timer for the silence of all its sockets."""

import asyncio
import socket
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine
from typing import Any

from daphne.server import Server  # isort: skip (installs the reactor)
from twisted.internet import defer, reactor
from twisted.logger import STDLibLogObserver, globalLogPublisher

from games.consumers.connection import EXTENSION, Link
from games.limits import MESSAGE_BYTES

from ..pages import GONE
from .game_protocol import GameProtocol
from .requests import BoundedFactory

_TICK_SECONDS = 0.5

_reactor: Any = reactor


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
        )
        self.endpoints: list[str] = []
        self._listener, self._started, self._stopping = listener, started, stopping
        self._open: dict[GameProtocol, dict[str, Any]] = {}
        self._due: defaultdict[int, list[GameProtocol]] = defaultdict(list)  # by tick

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, GameProtocol):
            protocol.link = Link(measure=protocol.measure)
            scope["extensions"] = {EXTENSION: protocol.link}
        else:
            scope["extensions"] = {GONE: lambda: protocol.channel is None}
        return super().create_application(protocol, scope)

    def opened(self, protocol: GameProtocol) -> None:
        """Daphne looks over all its connections every second. An open socket is kept out of its sight."""
        details = self._open[protocol] = self.connections.pop(protocol)
        details["application_instance"].add_done_callback(lambda _: self.hand_back(protocol))
        self._check(protocol, time.monotonic())

    def sockets_open(self) -> int:
        return len(self._open)

    def hand_back(self, protocol: GameProtocol) -> None:
        """The socket or its consumer has ended, and Daphne clears up."""
        if protocol in self._open:
            self.connections[protocol] = self._open.pop(protocol)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.send":
            protocol.say(message["text"])
        elif protocol in self._open:
            protocol.handle_reply(message)
        elif isinstance(protocol, GameProtocol) and protocol.state == protocol.STATE_CLOSED:
            pass  # the handshake's timer has dropped it
        else:
            await super().handle_reply(protocol, message)

    def kill_all_applications(self) -> Any:
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._stop()))

    def _ready(self) -> None:
        # Daphne sends Twisted's log nowhere, and with it any exception in a protocol's callback.
        globalLogPublisher.addObserver(STDLibLogObserver("twisted"))
        self.ws_factory.protocol = GameProtocol
        # Say why a socket is closed (1009 for an oversized message), and give a slow link time to hear it.
        self.ws_factory.setProtocolOptions(failByDrop=False, closeHandshakeTimeout=3)
        self._port = _reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, BoundedFactory(self))
        self._opening = asyncio.ensure_future(self._started())
        self._tick(time.monotonic())

    def _tick(self, last: float) -> None:
        now = time.monotonic()
        # Just past the next boundary, so that a timer's slack never costs a whole tick.
        asyncio.get_event_loop().call_later(_TICK_SECONDS - now % _TICK_SECONDS + 0.002, self._tick, now)
        if now - last > 4 * _TICK_SECONDS:
            return  # the silence was ours: first read what has come meanwhile
        for tick in [tick for tick in self._due if tick * _TICK_SECONDS <= now]:
            for protocol in self._due.pop(tick):
                if protocol in self._open:
                    self._check(protocol, now)

    def _check(self, protocol: GameProtocol, now: float) -> None:
        self._due[int(protocol.check_silence(now) / _TICK_SECONDS) + 1].append(protocol)

    async def _stop(self) -> None:
        """Let every consumer see its socket close, so that the tables are stored as paused."""
        self._port.stopReading()
        everyone = [*self.connections.values(), *self._open.values()]
        for protocol in list(self._open):
            protocol.link.stopping = True
            protocol.dropConnection(abort=True)
        if running := [task for details in everyone if (task := details.get("application_instance"))]:
            await asyncio.wait(running, timeout=3)
        await self._stopping()
