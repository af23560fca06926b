"""One pipelined connection to Redis, which never sends anything twice.

The usual client takes a pooled connection for each call and retries on its own, so a caller cannot
tell a command that was never sent from one whose answer was lost.
"""

import asyncio
import time
from collections import deque
from contextlib import suppress
from hashlib import sha1
from typing import Any

from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoScriptError, ReadOnlyError, RedisError, ResponseError

from .base import FateUnknown, Unavailable
from .redis_keys import ADOPT, SCRIPTS, TIMEOUT

_RETRY_SECONDS = 0.2
_SHAS = {script: sha1(script.encode(), usedforsecurity=False).hexdigest() for script in SCRIPTS}


class _Pipeline:
    """Matches answers to commands. It is always reading, so it knows of a closed connection at once."""

    def __init__(self, connection: AbstractConnection) -> None:
        self.open = True
        self._connection = connection
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[asyncio.Future[Any]] = deque()
        self._reading = self._loop.create_task(self._read())
        self._watch(None, 0)

    async def ask(self, *command: str | int) -> Any:
        answer = self._loop.create_future()
        self._waiting.append(answer)
        try:
            await self._connection.send_command(*command, check_health=False)
        except RedisError:
            self.hang_up()
        return await answer

    def hang_up(self) -> None:
        """Cancelling a read closes the connection."""
        self.open = False
        self._reading.cancel()
        while self._waiting:
            if not (answer := self._waiting.popleft()).done():
                answer.set_exception(FateUnknown("the connection was lost"))

    async def _read(self) -> None:
        with suppress(RedisError):
            while True:
                try:
                    reply = await self._connection.read_response()
                except ResponseError as error:
                    # Redis refuses a script (no memory, read-only, unknown) before its first write.
                    if not (answer := self._waiting.popleft()).done():
                        answer.set_exception(Unavailable(f"refused: {error}"))
                    # Redis 6.2 wraps what a script raises in an error of no particular kind.
                    if isinstance(error, NoScriptError | ReadOnlyError) or "-READONLY" in str(error):
                        break
                else:
                    if not (answer := self._waiting.popleft()).done():
                        answer.set_result(reply)
        self.open = False
        await self._connection.disconnect(nowait=True)
        self.hang_up()

    def _watch(self, oldest: object, checks: int) -> None:
        """One timer for all commands: give up when the same one has been waiting for too long."""
        now_oldest = self._waiting[0] if self._waiting else None
        checks = checks + 1 if now_oldest is not None and now_oldest is oldest else 0
        if checks >= TIMEOUT:
            self.hang_up()
        if self.open:
            self._loop.call_later(1, self._watch, now_oldest, checks)


class RedisConnection:
    def __init__(self, url: str) -> None:
        self._pool = ConnectionPool.from_url(url, socket_timeout=None, protocol=2)
        self._pipeline: _Pipeline | None = None
        self._connecting = asyncio.Lock()
        self._failed_at, self._failure = -_RETRY_SECONDS, ""

    async def run(self, script: str, key: str | None, *arguments: str | int) -> Any:
        pipeline = await self.connect()
        keys = (1, key) if key else (0,)
        return await pipeline.ask("EVALSHA", _SHAS[script], *keys, *arguments)

    async def connect(self) -> _Pipeline:
        """Raises Unavailable."""
        while not (self._pipeline and self._pipeline.open):
            await self._connect()
        return self._pipeline

    def close(self) -> None:
        if self._pipeline:
            self._pipeline.hang_up()

    async def _connect(self) -> None:
        async with self._connecting:
            if self._pipeline and self._pipeline.open:
                return
            if time.monotonic() - self._failed_at < _RETRY_SECONDS:
                raise Unavailable(self._failure)
            connection = self._pool.make_connection()
            try:
                async with asyncio.timeout(TIMEOUT):
                    await connection.connect()
                    await _prepare(connection)
            except (RedisError, OSError) as error:
                self._failed_at, self._failure = time.monotonic(), str(error) or "no answer"
                await connection.disconnect(nowait=True)
                raise Unavailable(self._failure) from error
            self._pipeline = _Pipeline(connection)


async def _prepare(connection: AbstractConnection) -> None:
    async def ask(*command: str | int) -> Any:
        await connection.send_command(*command)
        return await connection.read_response()

    for script in SCRIPTS:
        await ask("SCRIPT", "LOAD", script)
    try:
        replication = (await ask("INFO", "replication")).decode()
    except ResponseError:
        return  # `serve` has warned of this.
    # A replica that has been promoted remembers whom it followed.
    if (followed := replication.partition("master_replid2:")[2][:40]).strip("0"):
        await ask("EVALSHA", _SHAS[ADOPT], 0, followed)
