"""A short way through Twisted and Autobahn for the two frames that a game is made of.

Their general path is most of the cost of a move (docs/performance.md). One whole small text or pong
frame is read here, and a text frame is written at once when nothing is queued before it. Anything
else, and every error, is left to them.
"""

import asyncio

from daphne.ws_protocol import WebSocketProtocol

_TEXT, _PING, _PONG = 0x81, 0x89, 0x8A  # each with the bit for a final fragment
_MASKED, _MOST_SHORT = 0x80, 125
_READ_BYTES = 16384


class ShortcutProtocol(WebSocketProtocol):  # type: ignore[misc]
    def take_reads(self) -> None:
        """Until Twisted next pauses and resumes the transport, which gives them back to it."""
        asyncio.get_event_loop().add_reader(self.transport.fileno(), self._readable)

    def send_text(self, text: str) -> None:
        payload = text.encode()
        size = len(payload)
        if size <= _MOST_SHORT:
            self._write(bytes((_TEXT, size)) + payload)
        elif size < 1 << 16:
            self._write(bytes((_TEXT, 126, size >> 8, size & 0xFF)) + payload)
        else:
            self.sendMessage(payload)

    def send_ping(self) -> None:
        self._write(bytes((_PING, 0)))

    def _write(self, frame: bytes) -> None:
        transport = self.transport
        if not (transport.dataBuffer or transport._tempDataLen):
            try:  # noqa: SIM105 (`suppress` costs more than the rest of this method)
                frame = frame[transport.socket.send(frame) :]
            except OSError:
                pass
        if frame:
            transport.write(frame)

    def _readable(self) -> None:
        try:
            data = self.transport.socket.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        size = len(data) - 6
        midway = self.data or self.current_frame or self.inside_message
        if self.state == self.STATE_OPEN and not midway and 0 <= size <= _MOST_SHORT and data[1] == _MASKED | size:
            mask = (data[2:6] * 32)[:size]
            payload = (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(size)
            if data[0] == _TEXT and payload.isascii():
                self.onMessage(payload, False)
                return
            if data[0] == _PONG:
                self.onPong(payload)
                return
        if data:
            self.dataReceived(data)
        else:
            self.transport.stopReading()
            self.transport.startReading()
