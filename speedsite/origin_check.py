"""ASGI middleware: who a request is really from, and whether a socket's page is ours."""

import logging
from ipaddress import IPv6Address, ip_address
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from .logs import seldom

logger = logging.getLogger(__name__)


def header(scope: Any, name: bytes) -> str:
    return b",".join(value for key, value in scope["headers"] if key == name).decode("latin-1")


def _set_header(scope: Any, name: bytes, value: str) -> None:
    scope["headers"] = [*(pair for pair in scope["headers"] if pair[0] != name), (name, value.encode("latin-1"))]


def _is_proxy(address: str) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    if isinstance(parsed, IPv6Address):
        parsed = parsed.ipv4_mapped or parsed
    return any(parsed in network for network in settings.SPEED_TRUSTED_PROXIES)


def is_ours(origin: str, host: str) -> bool:
    """Channels' own validator lets any site in when ALLOWED_HOSTS is `*`."""
    if origin == settings.SPEED_PUBLIC_URL:
        return bool(origin)
    domain = split_domain_port(host)[0]
    if settings.SPEED_PUBLIC_URL and domain not in ("localhost", "127.0.0.1", "[::1]"):
        return False
    spellings = f"http://{host.removesuffix(':80')}", f"https://{host.removesuffix(':443')}"
    return origin in spellings and validate_host(domain, settings.ALLOWED_HOSTS)


def explain_refusal(origin: str, host: str) -> None:
    seldom(
        logger,
        "A page at %.100r was refused, as this site knows itself as %.100r. If that page is yours, set"
        " SPEED_PUBLIC_URL to its address.",
        origin,
        settings.SPEED_PUBLIC_URL or host,
    )


class BehindProxy:
    """Believes X-Forwarded headers from a trusted proxy, and from nobody else."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope.get("client") and _is_proxy(scope["client"][0]):
            _believe(scope)
        elif header(scope, b"x-forwarded-for"):
            seldom(
                logger,
                "Requests come through a proxy that is not trusted, so all its visitors share one address's limits."
                " If it is yours, name it in SPEED_TRUSTED_PROXIES.",
            )
        if scope["type"] == "http":
            _follow_browser(scope)
        await self.inner(scope, receive, send)


def _visitors_address(scope: Any) -> str:
    # Each proxy appends, so only the right-hand end of a header is not the client's own invention.
    name = settings.SPEED_CLIENT_IP_HEADER.encode()
    if name and (given := header(scope, name).rpartition(",")[2].strip()):
        return _without_port(given)
    hops = [_without_port(hop.strip()) for hop in header(scope, b"x-forwarded-for").split(",")]
    return next((hop for hop in reversed(hops) if not _is_proxy(hop)), hops[0])


def _believe(scope: Any) -> None:
    if client := _visitors_address(scope):
        scope["client"] = [client, 0]
    if scope["type"] == "http" and header(scope, b"x-forwarded-proto").partition(",")[0] == "https":
        scope["scheme"] = "https"
    if not settings.SPEED_PUBLIC_URL:
        host = header(scope, b"x-forwarded-host").partition(",")[0] or header(scope, b"host")
        port = header(scope, b"x-forwarded-port")
        if port not in ("", "80", "443") and not split_domain_port(host)[1]:
            host = f"{host}:{port}"
        _set_header(scope, b"host", host)


def _without_port(hop: str) -> str:
    return hop.partition(":")[0] if hop.count(":") == 1 else hop.removeprefix("[").partition("]")[0]


def _follow_browser(scope: Any) -> None:
    """A proxy may hide its TLS, or forbid referrers. No page can forge what its browser says of either."""
    host, origin = header(scope, b"host").lower(), header(scope, b"origin").lower()
    secure = f"https://{host.removesuffix(':443')}"
    if origin == secure or header(scope, b"referer").startswith(f"{secure}/"):
        scope["scheme"] = "https"
        _set_header(scope, b"host", host.removesuffix(":443"))
    if origin == "null" and header(scope, b"sec-fetch-site") == "same-origin":
        _set_header(scope, b"origin", settings.SPEED_PUBLIC_URL or f"{scope['scheme']}://{host}")
    if scope["path"].startswith("/ws/"):
        seldom(logger, "A socket arrived as a plain request. Have the proxy pass the Upgrade and Connection headers.")


class SameOrigin:
    def __init__(self, inner: Any) -> None:
        self.inner = inner

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        origin, host = header(scope, b"origin").lower(), header(scope, b"host").lower()
        if is_ours(origin, host):
            await self.inner(scope, receive, send)
        else:
            explain_refusal(origin, host)
            await receive()
            await send({"type": "websocket.close"})
