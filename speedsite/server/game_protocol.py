"""One socket in Daphne. Each override serves a limit in docs/hosting.md, or the measuring of the round trip."""

import asyncio
import time
from typing import Any

import autobahn.twisted.websocket
import autobahn.websocket.protocol
from daphne.ws_protocol import WebSocketProtocol

from games.consumers.connection import ConnectionState
from games.consumers.messages import Close
from games.consumers.throttle import Throttle

from .outflow import Outflow

# The seconds of silence before a ping, and before the socket is dropped.
PATIENCE_IN_PLAY = (3.0, 8.0)
PATIENCE_AT_REST = (20.0, 40.0)
_TIME_TO_ANSWER = 2.9
_CHECK_SECONDS = 2
_MOST_QUEUED = 128
_SLICE = 2048

# Autobahn colours the arguments of a debug log that is off, for each frame. That was a twentieth of a move's Python.
for _module in (autobahn.websocket.protocol, autobahn.twisted.websocket):
    vars(_module).update(hltype=lambda _value: "", hlval=lambda _value, **_style: "")


class GameProtocol(WebSocketProtocol):  # type: ignore[misc]
    pinged_at = 0.0  # 0 when no ping is waiting for its pong
    holding = False  # not reading, until the consumer has caught up
    frame_count = 0  # in the message that is being read
    deaf = False  # not reading ever again
    link: ConnectionState
    _spare_frames: Throttle | None = None

    def connectionMade(self) -> None:
        self._outflow = Outflow(self.transport)
        super().connectionMade()

    def dataReceived(self, data: bytes) -> None:
        # One read can hold ten thousand frames, so a flood is cut off within it.
        for start in range(0, len(data), _SLICE):
            if not self.deaf:
                super().dataReceived(data[start : start + _SLICE])

    def onOpen(self) -> None:
        # Autobahn would keep the handshake for as long as the socket is open.
        self.http_headers.clear()
        self.http_request_data = self.http_response_data = None
        self.link.heard_at = time.monotonic()
        self._ping(self.link.heard_at)
        self.server.sockets.add(self)

    def onClose(self, wasClean: bool, code: int, reason: str) -> None:
        if hasattr(self, "link"):
            self.link.gone = True
        if hasattr(self, "server"):
            self.server.sockets.discard(self)
            super().onClose(wasClean, code or 1000, reason)

    def connectionLost(self, reason: Any = None) -> None:
        super().connectionLost(reason)
        # Both lead back to this object, which only a full collection would then free.
        self.is_closed = None
        if hasattr(self, "link"):
            self.link.measure = lambda: None

    def onMessageFrameBegin(self, length: int) -> None:
        super().onMessageFrameBegin(length)
        if self.frame_count or self.state != self.STATE_OPEN:
            self._spare_frame()
        self.frame_count += 1

    def onMessageEnd(self) -> None:
        """Autobahn's own also makes an event of each message, for listeners that Daphne does not have."""
        if not self.failedByMe:
            self.onMessage(b"".join(self.message_data), self.message_is_binary)
        self.message_data: list[bytes] = []

    def onPing(self, payload: bytes) -> None:
        self._spare_frame()
        super().onPing(payload)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self.frame_count = 0
        if self.state != self.STATE_OPEN:
            return
        self.link.heard_at = time.monotonic()
        super().onMessage(payload, isBinary)
        if self.application_queue.qsize() > _MOST_QUEUED and not self.holding:
            self.holding = True
            self.transport.pauseProducing()

    def onPong(self, payload: bytes) -> None:
        self.link.heard_at = time.monotonic()
        if self.pinged_at:
            sample, known = self.link.heard_at - self.pinged_at, self.link.round_trip
            # Quick to fall and slow to rise: one late pong is a busy phone, not a slow network.
            self.link.round_trip = min(sample, (3 * known + sample) / 4) if known else sample
            self.pinged_at = 0.0
            self.link.measured()
        else:
            self._spare_frame()

    def measure(self) -> None:
        if self.state == self.STATE_OPEN and not self.pinged_at:
            self._ping(time.monotonic())

    def serverAccept(self, subprotocol: str | None = None) -> None:
        if self.state == self.STATE_CONNECTING:  # After a stall, the handshake's timer may have dropped it.
            super().serverAccept(subprotocol)

    def serverClose(self, code: int | None = None) -> None:
        self._read_on()
        if self.state == self.STATE_OPEN:
            super().serverClose(code)

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        self._outflow.send(data)

    def send_text(self, text: str) -> None:
        # On a closing socket Daphne's `serverSend` would raise, and in the task of whichever player made the move.
        if self.state == self.STATE_OPEN:
            # As one frame, since `sendMessage` would hold it to the limit that is meant for what is received.
            self.sendFrame(opcode=self.MESSAGE_TYPE_TEXT, payload=text.encode())
        if self.holding and self.application_queue.empty():
            self._read_on()

    def check_timeouts(self) -> None:
        """Daphne calls this every two seconds. Its own version pings at one pace, which is too slow for a round."""
        if self.state == self.STATE_CONNECTING:
            super().check_timeouts()
        elif self.state == self.STATE_OPEN and not self.holding:
            quiet, most = PATIENCE_IN_PLAY if self.link.in_play else PATIENCE_AT_REST
            now, heard_at = time.monotonic(), self.link.heard_at
            if now - heard_at >= quiet and self.pinged_at <= heard_at:
                self._ping(now)
            # However late the ping went out, there is time to answer it.
            due = max(heard_at + most, self.pinged_at + _TIME_TO_ANSWER)
            if self.pinged_at > heard_at and due < now + _CHECK_SECONDS:
                due = max(due, now + 0.1)
                asyncio.get_event_loop().call_later(due - now, self._drop_if_silent, heard_at, due)

    def _drop_if_silent(self, heard_at: float, due: float) -> None:
        # A timer that is late means that the silence was this process's own.
        if self.link.heard_at == heard_at and not self.holding and time.monotonic() < due + 1:
            self.dropConnection(abort=True)

    def _ping(self, now: float) -> None:
        self.pinged_at = now
        self.sendPing()

    def _spare_frame(self) -> None:
        """One that is no command, and so meets no other limit."""
        now = time.monotonic()
        self._spare_frames = self._spare_frames or Throttle(now)
        if not self._spare_frames.allows(now) and self._spare_frames.flooding and not self.deaf:
            self.serverClose(int(Close.TOO_MUCH))
            self.deaf = True
            self.transport.pauseProducing()

    def _read_on(self) -> None:
        if self.holding and not self.deaf:
            self.holding, self.link.heard_at = False, time.monotonic()
            self.transport.resumeProducing()
