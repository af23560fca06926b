"""ASGI middleware: who a request is really from, and whether a socket's page is ours."""

from ipaddress import IPv6Address, ip_address
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port, validate_host


def _header(scope: Any, name: bytes) -> str:
    return b",".join(value for key, value in scope["headers"] if key == name).decode("latin-1")


def _is_proxy(address: str) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    if isinstance(parsed, IPv6Address):
        parsed = parsed.ipv4_mapped or parsed
    return any(parsed in network for network in settings.SPEED_TRUSTED_PROXIES)


class BehindProxy:
    """Believes X-Forwarded-For and X-Forwarded-Proto from a configured proxy, and from nobody else."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope.get("client") and _is_proxy(scope["client"][0]):
            # Each proxy appends, so only the right-hand end is not the client's own invention.
            hops = [hop.strip() for hop in _header(scope, b"x-forwarded-for").split(",")]
            if client := next((hop for hop in reversed(hops) if not _is_proxy(hop)), hops[0]):
                scope["client"] = [client, 0]
            if scope["type"] == "http" and _header(scope, b"x-forwarded-proto") == "https":
                scope["scheme"] = "https"
        await self.inner(scope, receive, send)


class SameOrigin:
    """Channels' own validator lets any site in when ALLOWED_HOSTS is `*`."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        origin, host = _header(scope, b"origin").lower(), _header(scope, b"host").lower()
        domain = split_domain_port(host)[0]
        if settings.SPEED_PUBLIC_URL and domain not in ("localhost", "127.0.0.1", "[::1]"):
            ours = []
        else:
            ours = [f"http://{host}", f"https://{host}"] if validate_host(domain, settings.ALLOWED_HOSTS) else []
        if origin and origin in (settings.SPEED_PUBLIC_URL, *ours):
            await self.inner(scope, receive, send)
        else:
            await receive()
            await send({"type": "websocket.close"})
