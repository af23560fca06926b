"""One Daphne process. The supervisor runs this module with the listening socket's descriptor."""

import asyncio
import gc
import os
import resource
import signal
import socket
import sys
import threading
from contextlib import suppress

import django
import uvloop
from twisted.internet import asyncioreactor

from .. import static_files


def run(listener: socket.socket) -> None:
    use_uvloop()
    django.setup()
    static_files.collect()  # a replaced worker may be of a newer release than its supervisor
    # Keep this order: the application loads Django's apps, which the rest need.
    from speedsite.asgi import application  # isort: skip
    from .daphne import SiteServer

    with suppress(ValueError, OSError):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 1 << 20), most))
    settle_collector()
    # A page or a checkpoint on another thread must not keep a move waiting for the usual 5 ms.
    # Much less than this, and in a crowd the moves are slower again.
    sys.setswitchinterval(0.0005)
    SiteServer(application, listener, application.start, application.stop).run()


def use_uvloop() -> None:
    """Call this before Daphne is imported, which would otherwise give Twisted asyncio's own loop."""
    asyncio.set_event_loop(loop := uvloop.new_event_loop())
    asyncioreactor.install(loop)  # type: ignore[no-untyped-call]


def settle_collector() -> None:
    # The loaded modules will never be garbage; walking them would only lengthen every collection.
    gc.freeze()
    # A full collection stops every round for as long as it takes to walk all the sockets, so it must be rare.
    gc.set_threshold(700, 10, 200)


def _end_with_supervisor() -> None:
    """It was killed. Nothing is lost by following at once, and the next start needs the port."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    run(socket.socket(fileno=int(sys.argv[1])))
