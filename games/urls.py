"""Each feature lists its own pages in `urlpatterns`, and its sockets in `sockets`."""

from typing import Any

from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from channels.sessions import CookieMiddleware
from django.urls import include, path, re_path

from .devices import urls as devices
from .housekeeping import urls as housekeeping
from .pages import urls as pages
from .parties import urls as parties
from .replays import urls as replays
from .rooms import urls as rooms
from .solo import urls as solo

_features = solo, rooms, parties, replays, devices, pages, housekeeping
urlpatterns = [path("", include(each)) for each in _features]

_routes: list[Any] = [*rooms.sockets, *solo.sockets, *parties.sockets, ("", WebsocketDenier.as_asgi())]
sockets = CookieMiddleware(URLRouter([re_path(*route) for route in _routes]))
