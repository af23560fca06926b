"""Bounds on an HTTP request, for which Daphne has no options: its size, its time, and their number."""

import asyncio
import logging
import re
import resource
from collections import OrderedDict
from typing import Any

from daphne.http_protocol import WebRequest
from django.conf import settings
from twisted.internet.error import ConnectionAborted
from twisted.python.failure import Failure
from twisted.web import http

from games.limits import BODY_BYTES

from ..logs import seldom

logger = logging.getLogger(__name__)

_SPARE_DESCRIPTORS = 128  # for the database, Redis, and requests that are being answered
# A proxy that sends a request just as we close gives its visitor an error, so the proxy must close first.
# Heroku's router keeps an idle connection for 90 s, Caddy for 120, Google's for 600 and Cloudflare for 900.
IDLE_SECONDS = 920
_COOKIE = re.compile(rb"[\x21-\x7e]+=[\x20-\x7e]*")


class BoundedRequest(WebRequest):  # type: ignore[misc]
    def __init__(self, channel: Any, queued: object = False) -> None:
        # Twisted would parse a form on the event loop, for nobody.
        super().__init__(channel, parsePOSTFormSubmission=False)

    def process(self) -> Any:
        headers = self.requestHeaders
        # Daphne would believe any visitor about where the site is mounted, and chokes on odd subprotocols.
        headers.removeHeader(b"daphne-root-path")
        headers.removeHeader(b"sec-websocket-protocol")
        if cookies := headers.getRawHeaders(b"cookie"):
            # Daphne refuses some bytes in other applications' cookies. A proxy may split them, or join by commas.
            parts = (part.strip() for part in re.split(b"[;,]", b";".join(cookies)))
            headers.setRawHeaders(b"cookie", [b"; ".join(filter(_COOKIE.fullmatch, parts))])
        if headers.hasHeader(b"transfer-encoding"):
            headers.removeHeader(b"transfer-encoding")
            headers.setRawHeaders(b"content-length", [b"%d" % self.content.seek(0, 2)])
            self.content.seek(0)
        channel, handled = self.channel, super().process()
        if self.transport is None:
            channel.requests.remove(self)  # It has become a socket, and only a full collection would free these two.
        return handled


class BoundedChannel(http.HTTPChannel):
    requestFactory = BoundedRequest  # type: ignore[assignment]
    totalHeadersSize = MAX_LENGTH = 32 * 1024
    factory: Any
    transport: Any
    _deadline: asyncio.TimerHandle | None = None
    _between_requests = _refused = False
    _chunked_bytes = 0

    def connectionMade(self) -> None:
        super().connectionMade()  # type: ignore[no-untyped-call]
        self._arm(settings.SPEED_REQUEST_SECONDS)
        if len(self.factory.unfinished) + len(self.factory.server.sockets) > self.factory.most_descriptors:
            seldom(logger, "Nearly out of file descriptors, so the slowest requests are dropped. Raise `ulimit -n`.")
            slowest, _ = self.factory.unfinished.popitem(last=False)
            if slowest is self:
                self.transport.abortConnection()
            else:
                # At once, since more are being accepted in this same turn of the loop.
                slowest.transport.connectionLost(Failure(ConnectionAborted()))  # type: ignore[no-untyped-call]

    def connectionLost(self, reason: Any = None) -> None:
        self._disarm()
        super().connectionLost(reason)  # type: ignore[no-untyped-call]

    def dataReceived(self, data: bytes) -> None:
        if self._between_requests:
            self._between_requests = False
            self._arm(settings.SPEED_REQUEST_SECONDS)
        if not self._refused:
            super().dataReceived(data)  # type: ignore[no-untyped-call]

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))  # type: ignore[no-untyped-call]
        except ValueError:  # a length with more digits than Python will read
            self._refuse_body()
            return False

    def allHeadersReceived(self) -> None:
        self._chunked_bytes = 0
        if (self.length or 0) > BODY_BYTES:
            self._refuse_body()
        elif not self._refused:
            super().allHeadersReceived()  # type: ignore[no-untyped-call]

    def rawDataReceived(self, data: bytes) -> None:
        if self.length is None:
            self._chunked_bytes += len(data)
            if self._chunked_bytes > BODY_BYTES:
                self._refuse_body()
        if not self._refused:
            super().rawDataReceived(data)

    def allContentReceived(self) -> None:
        if not self._refused:
            self._disarm()
            super().allContentReceived()  # type: ignore[no-untyped-call]

    def requestDone(self, request: Any) -> None:
        self._arm(IDLE_SECONDS)
        self._between_requests = True
        super().requestDone(request)  # type: ignore[no-untyped-call]

    def _refuse_body(self) -> None:
        """The rest is discarded until the deadline: closing now would hide the answer behind a broken pipe."""
        if not self._refused:
            self._refused = True
            text = b"A request's body may be %d KiB at most.\n" % (BODY_BYTES // 1024)
            head = b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Type: text/plain\r\n"
            self.transport.write(head + b"Content-Length: %d\r\n\r\n%s" % (len(text), text))
            self.transport.loseWriteConnection()

    def _arm(self, seconds: int) -> None:
        self._disarm()
        self._deadline = asyncio.get_event_loop().call_later(seconds, self._too_slow)
        self.factory.unfinished[self] = None

    def _disarm(self) -> None:
        self.factory.unfinished.pop(self, None)
        if self._deadline:
            self._deadline.cancel()

    def _too_slow(self) -> None:
        self._refused, self._between_requests = True, False
        self.timeoutConnection()  # type: ignore[no-untyped-call]


class BoundedFactory(http.HTTPFactory):
    protocol = BoundedChannel  # type: ignore[assignment]

    def __init__(self, server: Any) -> None:
        super().__init__(timeout=None)  # type: ignore[arg-type]
        self.server = server
        self.most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _SPARE_DESCRIPTORS
        self.unfinished: OrderedDict[BoundedChannel, None] = OrderedDict()  # waiting for a request, the longest first

    def log(self, request: Any) -> None:
        """Twisted would write out a line for each request, with its address and path, for a log that is off."""
