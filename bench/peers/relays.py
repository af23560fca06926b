"""Servers with no rules and no storage: `python -m bench.peers.relays KIND PORT [REDIS_URL]`."""

import asyncio
import sys
from collections import defaultdict
from typing import Any

import django
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from speedsite.server.worker import settle_collector, use_uvloop

# As long as a real state, and one in which there is always a card to play.
STATE = (
    '{"type":"state","seq":41,"ack":"c17","mode":"online","seat":0,"round":1,"phase":"playing",'
    '"centre":["8S","KD"],"reserves":[4,4],"flips":1,"blocked":false,"winner":null,"players":['
    '{"hand":["7H","AS","4C","4D","JH"],"deck":9,"ready":true,"connected":true,"wants_deal":false},'
    '{"hand":["??","??","??","??","??"],"deck":9,"ready":true,"connected":true,"wants_deal":false}],'
    '"last":{"type":"play","seat":0,"card":"8S","pile":0}}'
)

rooms: defaultdict[str, list[Any]] = defaultdict(list)


async def relay(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.accept"})
    await send({"type": "websocket.send", "text": STATE})
    room = rooms[scope["path"]]
    room.append(send)
    while (await receive())["type"] == "websocket.receive":
        for player in room:
            await player({"type": "websocket.send", "text": STATE})
    room.remove(send)


class StockConsumer(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        self.room = self.scope["path"].split("/")[3]
        await self.channel_layer.group_add(self.room, self.channel_name)
        await self.accept()
        await self.send(STATE)

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(self.room, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.channel_layer.group_send(self.room, {"type": "table.state", "text": STATE})

    async def table_state(self, event: dict[str, str]) -> None:
        await self.send(event["text"])


def main(kind: str, port: str, redis_url: str = "") -> None:
    """Both have the loop and the collector's settings that the site has. The bare one has its very server."""
    host = {"address": redis_url, "protocol": 2, "socket_timeout": None}
    layer = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [host]}}
    settings.configure(CHANNEL_LAYERS={"default": layer}, INSTALLED_APPS=["games"])
    use_uvloop()
    django.setup()
    from daphne.server import Server

    from speedsite.server.daphne import SiteServer
    from speedsite.server.listening import listen

    settle_collector()
    if kind == "bare":
        SiteServer(relay, listen("127.0.0.1", int(port)), lambda: asyncio.sleep(0), lambda: asyncio.sleep(0)).run()
    else:
        Server(StockConsumer.as_asgi(), [f"tcp:{port}:interface=127.0.0.1"]).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
