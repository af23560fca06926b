"""The channel layer of the sockets that wait. Its groups are this process's own, so a socket subscribes to nothing.

Channels' in-memory layer walks every channel on each receive. The one for Redis subscribes once for each socket
and group, and keeps what it could not unsubscribe while Redis was down.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeAlias

from channels.layers import BaseChannelLayer

from ..codes import new_code

Message: TypeAlias = dict[str, Any]

NEWS: Message = {"type": "news"}  # It only says "read again", so one that is waiting stands for any number.


class ProcessLayer(BaseChannelLayer):
    extensions = ["groups"]

    def __init__(self) -> None:
        super().__init__()
        self.relay: Callable[[str, Message], None] | None = None  # takes a group's message to the other workers
        self._queues: dict[str, asyncio.Queue[Message]] = {}
        self._groups: defaultdict[str, set[str]] = defaultdict(set)
        self._with_news: set[str] = set()

    async def new_channel(self, prefix: str = "specific.") -> str:
        self._queues[channel := prefix + new_code()] = asyncio.Queue()
        return channel

    def discard_channel(self, channel: str) -> None:
        self._queues.pop(channel, None)
        self._with_news.discard(channel)

    async def send(self, channel: str, message: Message) -> None:
        self._put(channel, message)

    async def receive(self, channel: str) -> Message:
        message = await self._queues[channel].get()
        if message == NEWS:
            self._with_news.discard(channel)
        return message

    async def group_add(self, group: str, channel: str) -> None:
        self._groups[group].add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        self._groups[group].discard(channel)
        if not self._groups[group]:
            del self._groups[group]

    async def group_send(self, group: str, message: Message) -> None:
        self.deliver(group, message)
        if self.relay:
            self.relay(group, message)

    def deliver(self, group: str, message: Message) -> None:
        """To the group's sockets in this process."""
        for channel in self._groups.get(group, ()):
            self._put(channel, message)

    def tell_all_to_read_again(self) -> None:
        for channel in self._queues:
            self._put(channel, NEWS)

    def _put(self, channel: str, message: Message) -> None:
        if channel not in self._queues:
            return
        if message == NEWS:
            if channel in self._with_news:
                return
            self._with_news.add(channel)
        self._queues[channel].put_nowait(message)
