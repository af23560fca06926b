from typing import Any

from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from channels.sessions import CookieMiddleware
from django.urls import re_path

from ..engine.table import Mode
from ..parties.consumer import PartyConsumer
from ..rooms.consumers import FriendsConsumer, StrangerConsumer
from .table_consumer import TableConsumer

_table: Any = TableConsumer.as_asgi()
_stranger: Any = StrangerConsumer.as_asgi()
_friends: Any = FriendsConsumer.as_asgi()
_party: Any = PartyConsumer.as_asgi()
_denier: Any = WebsocketDenier.as_asgi()
_routes: list[Any] = [
    re_path(r"^ws/r/(?P<code>[\w-]{1,64})/?$", _table, {"mode": Mode.ONLINE}),
    re_path(r"^ws/computer/?$", _table, {"mode": Mode.COMPUTER}),
    re_path(r"^ws/local/?$", _table, {"mode": Mode.LOCAL}),
    re_path(r"^ws/daily/(?P<day>\d{4}-\d\d-\d\d)/?$", _table, {"mode": Mode.COMPUTER}),
    re_path(r"^ws/stranger/?$", _stranger),
    re_path(r"^ws/friends/?$", _friends),
    re_path(r"^ws/p/(?P<code>[a-z2-7]{16})/?$", _party),
    re_path(r"", _denier),
]

sockets = CookieMiddleware(URLRouter(_routes))
