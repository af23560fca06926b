import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "speedsite.settings")
_pages = get_asgi_application()

from games.consumers.routing import sockets  # noqa: E402 (needs the apps to be loaded)

from .gates import BehindProxy, SameOrigin  # noqa: E402

_routes: dict[str, Any] = {"http": _pages, "websocket": SameOrigin(sockets)}
application = BehindProxy(ProtocolTypeRouter(_routes))
