"""A client that does next to nothing, since it shares the machine with the servers."""

import asyncio
from collections.abc import Callable
from typing import cast


class Wire(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, heard: Callable[[bytes], None], closed: Callable[[], None]) -> None:
        self._heard, self._closed, self._buffer, self._open = heard, closed, b"", False
        self.ended = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        self.ended = True
        self._closed()

    def send(self, payload: bytes, opcode: int = 1) -> None:
        size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
        # A mask of zeros leaves the payload as it is.
        if not self.transport.is_closing():
            self.transport.write(bytes([0x80 | opcode]) + size + b"\0\0\0\0" + payload)

    def data_received(self, data: bytes) -> None:
        buffer = self._buffer + data
        if not self._open and b"\r\n\r\n" in buffer:
            self._open, buffer = True, buffer.partition(b"\r\n\r\n")[2]
        while self._open and len(buffer) >= 2:
            start = {126: 4, 127: 10}.get(buffer[1], 2)
            end = start + (int.from_bytes(buffer[2:start]) if start > 2 else buffer[1])
            if len(buffer) < end:
                break
            opcode, payload, buffer = buffer[0] & 15, buffer[start:end], buffer[end:]
            if opcode == 1:
                self._heard(payload)
            elif opcode == 8:
                self.transport.close()
            elif opcode == 9:
                self.send(payload, opcode=10)
        self._buffer = buffer


async def open_wire(
    port: int, path: str, key: str, heard: Callable[[bytes], None], closed: Callable[[], None] = lambda: None
) -> Wire:
    _, wire = await asyncio.get_running_loop().create_connection(lambda: Wire(heard, closed), "127.0.0.1", port)
    wire.transport.write(
        f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nOrigin: http://127.0.0.1:{port}\r\n"
        f"Cookie: speed_key={key}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: c3BlZWQgYmVuY2htYXJrIQ==\r\n\r\n".encode()
    )
    return wire


async def fetch(port: int, request: str, status: int | None, *headers: str) -> bytes:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    lines = f"{request} HTTP/1.1", f"Host: 127.0.0.1:{port}", "Accept-Encoding: gzip", "Connection: close", *headers
    writer.write("\r\n".join([*lines, "", ""]).encode())
    answer = await reader.read()
    writer.close()
    if status and not answer.startswith(b"HTTP/1.1 %d" % status):
        raise RuntimeError(f"{request} was answered with {answer[:100]!r}")
    return answer
