"""One socket in Daphne: bounded buffers, and pings that suit a game."""

import time

from games.consumers.link import Link

from .shortcut import ShortcutProtocol

# Seconds of silence before a ping, and then seconds to answer it.
PATIENCE_IN_PLAY = (5.0, 2.9)
PATIENCE_AT_REST = (20.0, 20.0)
_MOST_QUEUED = 128
_MOST_UNSENT = 256 * 1024


class GameProtocol(ShortcutProtocol):
    heard_at = 0.0
    pinged_at = 0.0  # 0 when no ping is waiting for its pong
    holding = False  # not reading, until the consumer has caught up
    link: Link

    def onOpen(self) -> None:
        # Twisted tells a transport's producer when the buffer is full. Until now that was the HTTP channel.
        self.transport.unregisterProducer()
        self.transport.bufferSize = _MOST_UNSENT
        self.transport.registerProducer(self, True)
        self.take_reads()
        self.heard_at = time.monotonic()
        self._ping(self.heard_at)
        self.server.opened(self)

    def onClose(self, wasClean: bool, code: int, reason: str) -> None:
        if hasattr(self, "server"):
            self.server.hand_back(self)
            super().onClose(wasClean, code, reason)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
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
            self.send_text(text)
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
        self.send_ping()

    def _read_on(self) -> None:
        if self.holding:
            self.holding, self.heard_at = False, time.monotonic()
            self.transport.resumeProducing()
