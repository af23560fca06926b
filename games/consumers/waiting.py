"""Sockets that wait for news. Each joins a group, and reads the database again when that group is notified."""

from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from ..ordering.base import Gone, Unavailable
from ..ordering.process_layer import NEWS
from . import messages
from .messages import Close
from .process import for_views
from .socket import SiteConsumer


async def notify(group: str) -> None:
    """Tell a group's sockets, on every worker, to read again. If this is lost, they do so within seconds anyway."""
    layer: Any = get_channel_layer()
    await layer.group_send(group, NEWS)


notify_from_view = for_views(notify)


def friends_group(player: str) -> str:
    return f"friends.{player}"


class WaitingConsumer(SiteConsumer):
    channel_layer: Any
    joined: tuple[str, ...] = ()
    told = ""

    @property
    def language(self) -> str:
        """A socket that names one is sent parts of a page."""
        return language if (language := self.query.get("language", "")) in dict(settings.LANGUAGES) else ""

    async def news(self, event: dict[str, Any]) -> None:
        """One of its groups has been notified."""

    async def leave(self) -> None:
        """Called once at the end, if the socket had joined a group."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.closed = True
            self.depart()
            for group in self.joined:
                await self.channel_layer.group_discard(group, self.channel_name)
            self.channel_layer.discard_channel(self.channel_name)
            if self.joined:
                with suppress(Unavailable, Gone):
                    await self.leave()

    async def dispatch(self, message: Any) -> None:
        if message["type"].startswith("websocket."):
            await super().dispatch(message)
        elif not self.closed:
            try:
                await super().dispatch(message)
            except Gone:
                await self.hang_up(Close.NO_TABLE)
            except Unavailable:
                self.process.news_was_lost()

    async def join_group(self, group: str) -> None:
        """Raises Unavailable while the other workers cannot be reached."""
        await self.process.ordering.reach_others()
        self.joined += (group,)
        await self.channel_layer.group_add(group, self.channel_name)

    async def change_player(self, player: str) -> None:
        """A group that is named for its player follows."""
        before, old = self.joined, self.player
        await super().change_player(player)
        self.joined = tuple(group.replace(old, player) for group in before)
        for group in before:
            await self.channel_layer.group_discard(group, self.channel_name)
        for group in self.joined:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.channel_layer.send(self.channel_name, NEWS)

    async def tell(self, **news: object) -> None:
        """Send a message, unless it is the one that was sent last."""
        if (text := messages.encoded(news)) != self.told:
            await self.say(text)
            self.told = text
