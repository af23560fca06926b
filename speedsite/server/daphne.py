"""Daphne, with bounded buffers and with pings that suit a game."""

import asyncio
import socket
import time
from collections.abc import Callable, Coroutine
from typing import Any

from daphne.server import Server  # isort: skip (installs the reactor)
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import defer, reactor

from games.consumers.link import EXTENSION, Link
from games.limits import MESSAGE_BYTES

# Seconds of silence before a ping, and then seconds to answer it.
PATIENCE_IN_PLAY = (5.0, 3.5)
PATIENCE_AT_REST = (20.0, 20.0)
_SWEEP_SECONDS = 0.5
_MOST_QUEUED = 128
_MOST_UNSENT = 256 * 1024

_reactor: Any = reactor


class GameProtocol(WebSocketProtocol):  # type: ignore[misc]
    heard_at = 0.0
    pinged_at = 0.0  # 0 when no ping is waiting for its pong
    holding = False
    link: Link

    def onOpen(self) -> None:
        # Twisted tells a transport's producer when the buffer is full. Until now that was the HTTP channel.
        self.transport.unregisterProducer()
        self.transport.bufferSize = _MOST_UNSENT
        self.transport.registerProducer(self, True)
        self.server.open_sockets.add(self)
        self.heard_at = time.monotonic()
        self.ping(self.heard_at)

    def onClose(self, wasClean: bool, code: int, reason: str) -> None:
        if hasattr(self, "server"):
            self.server.open_sockets.discard(self)
            super().onClose(wasClean, code, reason)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.state != self.STATE_OPEN:
            return
        self.heard_at = time.monotonic()
        super().onMessage(payload, isBinary)
        if self.application_queue.qsize() > _MOST_QUEUED and not self.holding:
            self.holding = True
            self.transport.pauseProducing()

    def onPong(self, payload: bytes) -> None:
        self.heard_at = time.monotonic()
        if self.pinged_at:
            sample, known = self.heard_at - self.pinged_at, self.link.round_trip
            # Quick to fall and slow to rise: one late pong is a busy phone, not a slow link.
            self.link.round_trip = min(sample, (3 * known + sample) / 4) if known else sample
            self.pinged_at = 0.0

    def serverSend(self, content: Any, binary: bool = False) -> None:
        # Daphne would raise, and in the task of whichever player made the move.
        if self.state == self.STATE_OPEN:
            super().serverSend(content, binary)
        if self.holding and self.application_queue.empty():
            self.read_on()

    def serverClose(self, code: int | None = None) -> None:
        self.read_on()
        if self.state == self.STATE_OPEN:
            super().serverClose(code)

    def pauseProducing(self) -> None:
        """The client has stopped reading. When it reconnects, one state says everything."""
        self.dropConnection(abort=True)

    def resumeProducing(self) -> None:
        pass

    def stopProducing(self) -> None:
        pass

    def read_on(self) -> None:
        if self.holding:
            self.holding = False
            self.transport.resumeProducing()

    def ping(self, now: float) -> None:
        self.pinged_at = now
        self.sendPing()

    def check_silence(self, now: float) -> None:
        quiet, grace = PATIENCE_IN_PLAY if self.link.in_play else PATIENCE_AT_REST
        if now - self.heard_at < quiet or self.holding:
            return
        if self.pinged_at <= self.heard_at:
            self.ping(now)
        elif now - self.pinged_at >= grace:
            self.dropConnection(abort=True)

    def check_timeouts(self) -> None:
        if self.state == self.STATE_CONNECTING:
            super().check_timeouts()


class SiteServer(Server):  # type: ignore[misc]
    def __init__(
        self,
        application: Any,
        listener: socket.socket,
        started: Callable[[], Coroutine[Any, Any, None]],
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
        self.open_sockets: set[GameProtocol] = set()
        self._listener, self._started, self._stopping = listener, started, stopping

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, GameProtocol):
            protocol.link = Link()
            scope["extensions"] = {EXTENSION: protocol.link}
        return super().create_application(protocol, scope)

    def kill_all_applications(self) -> Any:
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._stop()))

    def _ready(self) -> None:
        self.ws_factory.protocol = GameProtocol
        # Say why a socket is closed (1009 for an oversized message), and give a slow link time to hear it.
        self.ws_factory.setProtocolOptions(failByDrop=False, closeHandshakeTimeout=3)
        self._port = _reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)
        self._opening = asyncio.ensure_future(self._started())
        self._sweep()

    def _sweep(self) -> None:
        now = time.monotonic()
        for protocol in list(self.open_sockets):
            protocol.check_silence(now)
        asyncio.get_event_loop().call_later(_SWEEP_SECONDS, self._sweep)

    async def _stop(self) -> None:
        """Let every consumer see its socket close, so that the tables are stored as paused."""
        self._port.stopReading()
        for protocol in list(self.open_sockets):
            protocol.dropConnection(abort=True)
        if running := [task for each in self.connections.values() if (task := each.get("application_instance"))]:
            await asyncio.wait(running, timeout=3)
        await self._stopping()
