"""The channel layer of a site that is one process. Channels' own walks every channel on each receive."""

import asyncio
from collections import defaultdict
from typing import Any, TypeAlias

from channels.layers import BaseChannelLayer

from ..codes import new_code

Message: TypeAlias = dict[str, Any]


class ProcessLayer(BaseChannelLayer):
    extensions = ["groups", "flush"]

    def __init__(self) -> None:
        super().__init__()
        self._queues: defaultdict[str, asyncio.Queue[Message]] = defaultdict(asyncio.Queue)
        self._groups: defaultdict[str, set[str]] = defaultdict(set)

    async def new_channel(self, prefix: str = "specific.") -> str:
        return prefix + new_code()

    async def send(self, channel: str, message: Message) -> None:
        self._queues[channel].put_nowait(message)

    async def receive(self, channel: str) -> Message:
        return await self._queues[channel].get()

    async def group_add(self, group: str, channel: str) -> None:
        self._groups[group].add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        self._groups[group].discard(channel)

    async def group_send(self, group: str, message: Message) -> None:
        for channel in self._groups.get(group, ()):
            await self.send(channel, message)

    async def flush(self) -> None:
        self._queues.clear()
        self._groups.clear()
