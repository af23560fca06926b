"""A TCP proxy on loopback that makes a network slow, silent or broken."""

import asyncio
import threading
from contextlib import suppress
from typing import Self

from .servers import free_port


class PoorLink:
    def __init__(self, target_port: int, round_trip: float = 0) -> None:
        self.port, self.target_port, self.round_trip = free_port(), target_port, round_trip
        self.url = f"http://127.0.0.1:{self.port}"
        self.bytes_down = 0
        self.refusing = False
        self.breaks_at: bytes | None = None  # a request with this in it loses its connection
        self.drops_cookies = False
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._open = {"up": asyncio.Event(), "down": asyncio.Event()}
        self._writers: set[asyncio.StreamWriter] = set()

    def hold(self, *directions: str) -> None:
        """Keep what is sent, in both directions unless one is named, until `release`."""
        for direction in directions or self._open:
            self._open[direction].clear()

    def release(self) -> None:
        for gate in self._open.values():
            self._loop.call_soon_threadsafe(gate.set)

    def cut(self) -> None:
        for writer in list(self._writers):
            self._loop.call_soon_threadsafe(writer.transport.abort)

    def __enter__(self) -> Self:
        self._thread.start()
        self.release()
        starting = asyncio.start_server(self._serve, "127.0.0.1", self.port)
        self._server = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        return self

    def __exit__(self, *error: object) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self) -> None:
        self._server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        ends = [writer]
        with suppress(OSError, asyncio.CancelledError):
            if not self.refusing:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
                ends.append(far_writer)
                self._writers.update(ends)
                await asyncio.gather(self._carry(reader, far_writer, "up"), self._carry(far_reader, writer, "down"))
        self._writers.difference_update(ends)
        for end in ends:
            end.close()

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, direction: str) -> None:
        parcels: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def collect() -> None:
            with suppress(OSError):
                while data := await reader.read(65536):
                    parcels.put_nowait((self._loop.time() + self.round_trip / 2, data))
            parcels.put_nowait((0, b""))

        collecting = asyncio.create_task(collect())
        while True:
            due, data = await parcels.get()
            await asyncio.sleep(due - self._loop.time())
            await self._open[direction].wait()
            if not data or writer.is_closing() or (direction == "up" and self.breaks_at and self.breaks_at in data):
                break
            self.bytes_down += len(data) * (direction == "down")
            writer.write(data.replace(b"Set-Cookie:", b"Not-Cookie:") if self.drops_cookies else data)
        collecting.cancel()
        writer.close()
