"""One pipelined connection to Redis, which never sends anything twice.

The usual client takes a pooled connection for each call and retries on its own, so a caller cannot
tell a command that was never sent from one whose answer was lost.
"""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from hashlib import sha1
from typing import Any

import hiredis
from redis.asyncio import ConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from .base import FateUnknown, Unavailable
from .redis_keys import TIMEOUT

_RETRY_SECONDS = 0.2


class _Pipeline(asyncio.Protocol):
    """Matches answers to commands. It is always reading, so it knows of a closed connection at once."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer  # closes the transport if it is collected
        self._transport = writer.transport
        self._transport.set_protocol(self)
        self._loop = asyncio.get_running_loop()
        self._replies = hiredis.Reader()
        self._waiting: deque[asyncio.Future[Any]] = deque()
        self.open = not self._transport.is_closing()
        self._watch(None, 0)

    def send(self, command: Any) -> asyncio.Future[Any]:
        answer = self._loop.create_future()
        self._transport.write(hiredis.pack_command(command))
        self._waiting.append(answer)
        return answer

    def data_received(self, data: bytes) -> None:
        self._replies.feed(data)
        while self._waiting and (reply := self._replies.gets()) is not False:
            answer = self._waiting.popleft()
            if answer.done():
                continue
            if not isinstance(reply, hiredis.ReplyError):
                answer.set_result(reply)
                continue
            # Redis refuses a script (no memory, read-only, unknown) before its first write.
            answer.set_exception(Unavailable(f"Redis refused: {reply}"))
            if str(reply).startswith(("NOSCRIPT", "READONLY")):
                self.hang_up()

    def eof_received(self) -> None:
        self.hang_up()

    def connection_lost(self, error: Exception | None) -> None:
        self.hang_up()

    def hang_up(self) -> None:
        self.open = False
        self._transport.abort()
        while self._waiting:
            if not (answer := self._waiting.popleft()).done():
                answer.set_exception(FateUnknown("the connection to Redis was lost"))

    def _watch(self, oldest: object, checks: int) -> None:
        """One timer for all commands: give up when the same one has been waiting for too long."""
        now_oldest = self._waiting[0] if self._waiting else None
        checks = checks + 1 if now_oldest is not None and now_oldest is oldest else 0
        if checks >= TIMEOUT:
            self.hang_up()
        if self.open:
            self._loop.call_later(1, self._watch, now_oldest, checks)


class RedisLine:
    def __init__(self, url: str, scripts: Sequence[str]) -> None:
        self._pool = ConnectionPool.from_url(url, socket_keepalive=True, retry=Retry(NoBackoff(), 0), protocol=2)
        self._shas = {script: sha1(script.encode(), usedforsecurity=False).hexdigest() for script in scripts}
        self._pipeline: _Pipeline | None = None
        self._connecting = asyncio.Lock()
        self._failed_at = -_RETRY_SECONDS

    async def run(self, script: str, key: str | None, *arguments: str | int) -> Any:
        while not (self._pipeline and self._pipeline.open):
            await self._connect()
        keys = (1, key) if key else (0,)
        return await self._pipeline.send(("EVALSHA", self._shas[script], *keys, *arguments))

    def close(self) -> None:
        if self._pipeline:
            self._pipeline.hang_up()

    async def _connect(self) -> None:
        """The client library knows URLs, passwords and TLS. Its connection is taken over once it stands."""
        async with self._connecting:
            if self._pipeline and self._pipeline.open:
                return
            if time.monotonic() - self._failed_at < _RETRY_SECONDS:
                raise Unavailable("Redis does not answer")
            connection = self._pool.make_connection()
            try:
                async with asyncio.timeout(TIMEOUT):
                    await connection.connect()
                    for command in (("PING",), *(("SCRIPT", "LOAD", script) for script in self._shas)):
                        await connection.send_command(*command)
                        await connection.read_response()
            except (RedisError, OSError) as error:
                self._failed_at = time.monotonic()
                await connection.disconnect(nowait=True)
                raise Unavailable(f"Redis does not answer: {error}") from error
            self._pipeline, connection._writer = _Pipeline(connection._writer), None
