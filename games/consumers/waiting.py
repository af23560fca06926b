"""Sockets that wait for news. Each joins a group, and reads the database again when that group is notified."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Any, ClassVar, Self

from channels.layers import get_channel_layer
from django.conf import settings

from ..limits import SOCKETS_PER_ADDRESS, OverLimit
from ..ordering.announcements import LAYER_FAULTS
from ..ordering.base import Unavailable
from ..ordering.redis_keys import TIMEOUT
from . import messages
from .messages import Close
from .process import for_views
from .socket import SiteConsumer

_by_address: Counter[str] = Counter()


async def notify(group: str) -> None:
    """Tell a group's sockets, on every worker, to read again. If this is lost, they do so within seconds anyway."""
    layer: Any = get_channel_layer()
    with suppress(*LAYER_FAULTS):
        async with asyncio.timeout(TIMEOUT):
            await layer.group_send(group, {"type": "news"})


notify_from_view = for_views(notify)


def friends_group(player: str) -> str:
    return f"friends.{player}"


class WaitingConsumer(SiteConsumer):
    waiting: ClassVar[set[Any]]  # Each subclass keeps its own open sockets here, for `refresh_all`.
    group = told = ""

    @property
    def language(self) -> str:
        """A socket that names one is sent parts of a page."""
        return language if (language := self.query.get("language", "")) in dict(settings.LANGUAGES) else ""

    @classmethod
    async def refresh(cls, sockets: list[Self]) -> None:
        """Read what these sockets wait for, and tell them."""
        raise NotImplementedError

    @classmethod
    async def refresh_all(cls) -> None:
        if cls.waiting:
            await cls.refresh(list(cls.waiting))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        except LAYER_FAULTS:
            if not hasattr(self, "link"):
                await self.accept()
            await self.hang_up(Close.RECONNECT)
        finally:
            if self.group:
                await self.leave_group()

    async def join_group(self, group: str) -> None:
        if settings.SPEED_RATE_LIMITS and _by_address[self.address] >= SOCKETS_PER_ADDRESS:
            raise OverLimit
        self.group = group
        _by_address[self.address] += 1
        await self.channel_layer.group_add(group, self.channel_name)

    async def leave_group(self) -> None:
        self.closed = True
        self.waiting.discard(self)
        _by_address[self.address] -= 1
        if not _by_address[self.address]:
            del _by_address[self.address]
        with suppress(*LAYER_FAULTS):
            await self.channel_layer.group_discard(self.group, self.channel_name)

    async def news(self, event: dict[str, Any]) -> None:
        if self in self.waiting:
            with suppress(Unavailable):
                await self.refresh([self])

    async def tell(self, **news: object) -> None:
        """Send a message, unless it is the one that was sent last."""
        if (text := messages.encoded(news)) != self.told:
            await self.say(text)
            self.told = text
