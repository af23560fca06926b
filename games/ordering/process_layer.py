"""The channel layer of a site that is one process. Channels' own walks every channel on each receive."""

import asyncio
from collections import defaultdict
from typing import Any, TypeAlias

from channels.layers import BaseChannelLayer

from ..codes import new_code

Message: TypeAlias = dict[str, Any]


class ProcessLayer(BaseChannelLayer):
    extensions = ["groups"]

    def __init__(self) -> None:
        super().__init__()
        self._queues: dict[str, asyncio.Queue[Message]] = {}
        self._groups: defaultdict[str, set[str]] = defaultdict(set)

    async def new_channel(self, prefix: str = "specific.") -> str:
        self._queues[channel := prefix + new_code()] = asyncio.Queue()
        return channel

    async def send(self, channel: str, message: Message) -> None:
        if channel in self._queues:
            self._queues[channel].put_nowait(message)

    async def receive(self, channel: str) -> Message:
        try:
            return await self._queues[channel].get()
        except asyncio.CancelledError:
            del self._queues[channel]  # As in channels-redis, this is how a consumer's end is known.
            raise

    async def group_add(self, group: str, channel: str) -> None:
        self._groups[group].add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        self._groups[group].discard(channel)
        if not self._groups[group]:
            del self._groups[group]

    async def group_send(self, group: str, message: Message) -> None:
        for channel in self._groups.get(group, ()):
            await self.send(channel, message)
