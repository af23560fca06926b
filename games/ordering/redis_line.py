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

from hiredis import pack_command
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, RedisError, ResponseError

from .base import FateUnknown, Unavailable
from .redis_keys import TIMEOUT

_RETRY_SECONDS = 0.2


class RedisLine:
    def __init__(self, url: str, scripts: Sequence[str]) -> None:
        self._pool = ConnectionPool.from_url(
            url, socket_timeout=None, socket_keepalive=True, retry=Retry(NoBackoff(), 0), protocol=2
        )
        self._shas = {script: sha1(script.encode(), usedforsecurity=False).hexdigest() for script in scripts}
        self._connection: AbstractConnection | None = None
        self._connecting = asyncio.Lock()
        self._failed_at = -_RETRY_SECONDS
        self._waiting: deque[tuple[float, asyncio.Future[Any]]] = deque()
        self._reader: asyncio.Task[None] | None = None

    async def run(self, script: str, key: str | None, *arguments: str | int) -> Any:
        connection = self._connection or await self._connect()
        keys = (1, key) if key else (0,)
        answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._waiting.append((time.monotonic(), answer))
        try:
            command: Any = ("EVALSHA", self._shas[script], *keys, *arguments)
            await connection.send_packed_command(pack_command(command), check_health=False)
        except RedisError:
            self._hang_up(connection)
        return await answer

    async def close(self) -> None:
        if self._connection and self._reader:
            self._hang_up(self._connection)
            await asyncio.wait([self._reader])

    async def _connect(self) -> AbstractConnection:
        async with self._connecting:
            if self._connection:
                return self._connection
            if time.monotonic() - self._failed_at < _RETRY_SECONDS:
                raise Unavailable("Redis does not answer")
            connection: AbstractConnection = self._pool.make_connection()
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
            self._connection = connection
            self._reader = asyncio.create_task(self._read(connection))
            self._watch(connection)
            return connection

    async def _read(self, connection: AbstractConnection) -> None:
        """Always reading, so that a closed connection is noticed before a command is lost in it."""
        try:
            while True:
                refusal = None
                try:
                    reply = await connection.read_response()
                except ResponseError as error:
                    refusal = error
                _, answer = self._waiting.popleft()
                if answer.done():
                    continue
                if refusal is None:
                    answer.set_result(reply)
                    continue
                # Redis refuses a script (no memory, read-only, unknown) before its first write.
                answer.set_exception(Unavailable(f"Redis refused: {refusal}"))
                if isinstance(refusal, NoScriptError):
                    break
        except (RedisError, OSError):
            pass
        finally:
            self._hang_up(connection)
            await connection.disconnect(nowait=True)

    def _watch(self, connection: AbstractConnection) -> None:
        """One timer for all commands."""
        if self._waiting and time.monotonic() - self._waiting[0][0] > TIMEOUT:
            self._hang_up(connection)
        if self._connection is connection:
            asyncio.get_running_loop().call_later(TIMEOUT / 2, self._watch, connection)

    def _hang_up(self, connection: AbstractConnection) -> None:
        if self._connection is not connection:
            return
        self._connection = None
        if self._reader and self._reader is not asyncio.current_task():
            self._reader.cancel()
        while self._waiting:
            _, answer = self._waiting.popleft()
            if not answer.done():
                answer.set_exception(FateUnknown("the connection to Redis was lost"))
