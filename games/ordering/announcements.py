"""News between workers, through a channel layer. Any of it may be lost, so nothing depends on it alone."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from redis import RedisError

from .base import News
from .redis_keys import TIMEOUT

logger = logging.getLogger(__name__)

_FAULTS = (RedisError, OSError)
_MOST_UNSENT = 10_000


class Announcements:
    """One channel for the whole process. Nobody waits for a send: what has gathered goes out together."""

    def __init__(self, worker: str) -> None:
        self.worker = worker
        self.working = False  # this worker has lately heard its own voice
        self._layer: Any = get_channel_layer("tables")
        self._unsent: defaultdict[str, list[News]] = defaultdict(list)
        self._sending: asyncio.Task[None] | None = None
        self._echo = asyncio.Event()

    def tell(self, worker: str, news: News) -> None:
        if len(self._unsent[worker]) < _MOST_UNSENT:
            self._unsent[worker].append(news)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send())

    async def _send(self) -> None:
        while self._unsent:
            unsent, self._unsent = self._unsent, defaultdict(list)
            with suppress(*_FAULTS):
                async with asyncio.timeout(TIMEOUT):
                    for worker, news in unsent.items():
                        await self._layer.group_send(worker, {"type": "news", "news": news})

    async def listen(self, hear: Callable[[News], Awaitable[None]]) -> None:
        """Returns once the subscription is found dead, as after a failover, to be called again."""
        receiving = None
        try:
            async with asyncio.timeout(TIMEOUT):
                channel = await self._layer.new_channel()
                await self._layer.group_add(self.worker, channel)
            receiving = asyncio.create_task(self._receive(channel, hear))
            while True:
                self._echo.clear()
                async with asyncio.timeout(TIMEOUT):
                    self.tell(self.worker, ["echo"])
                    await self._echo.wait()
                self.working = True
                await asyncio.sleep(1)
        except _FAULTS as error:
            if self.working:
                logger.warning("Workers cannot hear each other, and will poll until they can: %r", error)
        finally:
            self.working = False
            with suppress(*_FAULTS):
                async with asyncio.timeout(TIMEOUT):
                    await self._layer.flush()
            if receiving:
                receiving.cancel()

    async def _receive(self, channel: str, hear: Callable[[News], Awaitable[None]]) -> None:
        while True:
            for news in (await self._layer.receive(channel))["news"]:
                if news[0] == "echo":
                    self._echo.set()
                    continue
                try:
                    await hear(news)
                except Exception:
                    logger.exception("News from another worker could not be taken in")
