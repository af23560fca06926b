"""One socket in Daphne: bounded buffers, and pings that suit a game."""

import time

from daphne.ws_protocol import WebSocketProtocol

from games.consumers.connection import Link
from games.consumers.messages import Close
from games.consumers.throttle import Throttle
from games.limits import MESSAGE_BYTES

# Seconds of silence before a ping, and then seconds to answer it.
PATIENCE_IN_PLAY = (5.0, 2.9)
PATIENCE_AT_REST = (20.0, 20.0)
_MOST_QUEUED = 128
_MOST_UNSENT = 256 * 1024
_SLICE = 2048


class GameProtocol(WebSocketProtocol):  # type: ignore[misc]
    heard_at = 0.0
    pinged_at = 0.0  # 0 when no ping is waiting for its pong
    holding = False  # not reading, until the consumer has caught up
    frame_count = 0  # in the message that is being read
    deaf = False  # not reading ever again
    link: Link
    _spare_frames: Throttle | None = None

    def dataReceived(self, data: bytes) -> None:
        # One read can hold ten thousand frames, so a flood is cut off within it.
        for start in range(0, len(data), _SLICE):
            if not self.deaf:
                super().dataReceived(data[start : start + _SLICE])

    def onOpen(self) -> None:
        # Twisted tells a transport's producer when the buffer is full. Until now that was the HTTP channel.
        self.transport.unregisterProducer()
        self.transport.bufferSize = _MOST_UNSENT
        self.transport.registerProducer(self, True)
        self.heard_at = time.monotonic()
        self._ping(self.heard_at)
        self.server.opened(self)

    def onClose(self, wasClean: bool, code: int, reason: str) -> None:
        if hasattr(self, "link"):
            self.link.gone = True
        if hasattr(self, "server"):
            self.server.hand_back(self)
            super().onClose(wasClean, code or 1000, reason)

    def onMessageFrameBegin(self, length: int) -> None:
        super().onMessageFrameBegin(length)
        if self.frame_count or self.state != self.STATE_OPEN:
            self._spare_frame()
        self.frame_count += 1

    def onPing(self, payload: bytes) -> None:
        self._spare_frame()
        super().onPing(payload)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self.frame_count = 0
        if self.state != self.STATE_OPEN:
            return
        self.heard_at = time.monotonic()
        content = {"bytes": payload} if isBinary else {"text": payload.decode()}
        self.application_queue.put_nowait({"type": "websocket.receive", **content})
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
            self.link.measured()
        else:
            self._spare_frame()

    def measure(self) -> None:
        if self.state == self.STATE_OPEN and not self.pinged_at:
            self._ping(time.monotonic())

    def serverClose(self, code: int | None = None) -> None:
        self._read_on()
        if self.state == self.STATE_OPEN:
            super().serverClose(code)

    def pauseProducing(self) -> None:
        """The client has stopped reading. When it reconnects, one state says everything."""
        self.dropConnection(abort=True)

    def resumeProducing(self) -> None:
        pass

    def stopProducing(self) -> None:
        pass

    def say(self, text: str) -> None:
        # On a closing socket Daphne would raise, and in the task of whichever player made the move.
        if self.state == self.STATE_OPEN:
            # Autobahn has one limit for both directions, and ours is only for what is received.
            self.maxMessagePayloadSize = 0
            try:
                self.sendMessage(text.encode())
            finally:
                self.maxMessagePayloadSize = MESSAGE_BYTES
        if self.holding and self.application_queue.empty():
            self._read_on()

    def check_silence(self, now: float) -> float:
        """Ping or drop the socket if it is time to. Returns when to look again."""
        quiet, grace = PATIENCE_IN_PLAY if self.link.in_play else PATIENCE_AT_REST
        due = self.heard_at + quiet
        if self.holding or self.state != self.STATE_OPEN:
            due = now + grace
        elif now >= due:
            if self.pinged_at <= self.heard_at:
                self._ping(now)
            due = max(due, self.pinged_at) + grace
            if now >= due:
                self.dropConnection(abort=True)
        # A round may begin at any moment.
        return min(due, now + PATIENCE_IN_PLAY[0])

    def check_timeouts(self) -> None:
        if self.state == self.STATE_CONNECTING:
            super().check_timeouts()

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
            self.holding, self.heard_at = False, time.monotonic()
            self.transport.resumeProducing()
