"""Hearing of other workers' commits, through channels-redis."""

import asyncio
from contextlib import suppress
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer, RedisSingleShardConnection
from redis import RedisError

from .redis_keys import TIMEOUT

_RETRY_SECONDS = 0.1


class _BlockingShard(RedisSingleShardConnection):  # type: ignore[misc]
    async def _do_receiving(self) -> None:
        """The layer's own loop polls, with a timer for each message: a tenth of the cost of a move."""
        while True:
            if self._pubsub and self._pubsub.subscribed:
                connection = self._pubsub.connection
                with suppress(RedisError, OSError):
                    await connection.connect()  # after a loss, this also subscribes again
                    while True:
                        kind, channel, data = await connection.read_response()
                        if kind == b"message":
                            self._receive_message({"channel": channel, "data": data})
            await asyncio.sleep(_RETRY_SECONDS)


def channel_layer(url: str) -> Any:
    """For the running loop. It waits for ever, as a quiet channel is not a fault."""
    host = {
        "address": url,
        "protocol": 2,
        "socket_keepalive": True,
        "socket_timeout": None,
        "socket_connect_timeout": TIMEOUT,
    }
    layer = RedisPubSubChannelLayer([host])._get_layer()
    layer._shards = [_BlockingShard(host, layer)]
    return layer
