"""One Daphne process. The supervisor runs this module with the listening socket's descriptor."""

import asyncio
import faulthandler
import gc
import os
import resource
import signal
import socket
import sys
import threading
import time
from contextlib import suppress

import django
import uvloop
from django.db import DatabaseError, connection
from django.urls import get_resolver
from twisted.internet import asyncioreactor

from .. import VERSION, schema, static_files
from .supervisor import SHOW_STACKS


def run(listener: socket.socket) -> None:
    use_uvloop()
    django.setup()
    _refuse_another_releases_data()
    static_files.collect()
    # Keep this order: the application loads Django's apps, which the rest need.
    from speedsite.asgi import application  # isort: skip
    from .daphne import SiteServer

    with suppress(ValueError, OSError):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 1 << 20), most))
    settle_collector()
    # A thread that holds SQLite's lock waits this long for the interpreter after each statement, and so do the moves.
    # In the benchmark's crowd, Python's 5 ms made newcomers wait nearly twice as long, and moves a fifth longer.
    sys.setswitchinterval(0.0005)
    SiteServer(application, listener, application.start, application.stop).run()


def use_uvloop() -> None:
    """Call this before Daphne is imported, which would otherwise give Twisted asyncio's own loop."""
    asyncio.set_event_loop(loop := uvloop.new_event_loop())
    asyncioreactor.install(loop)  # type: ignore[no-untyped-call]


def settle_collector() -> None:
    # The loaded modules will never be garbage; walking them would only lengthen every collection.
    get_resolver().reverse_dict  # noqa: B018 (loads the views)
    gc.collect()
    gc.freeze()
    # A full collection stops every table while it walks the open sockets. By default a crowd had one every two seconds,
    # which set the moves' 99th percentile. A closed socket is freed without one, so memory stays flat.
    gc.set_threshold(700, 10, 200)


def _refuse_another_releases_data() -> None:
    """A release may be installed under a running supervisor, which would start it in place of a worker that dies."""
    try:
        stored = schema.stored_version()
    except DatabaseError:
        return  # The health check reports an outage, and the worker outlasts it.
    finally:
        connection.close()
    if stored != VERSION:
        print(
            f"Speed {VERSION} is installed, but the database is another release's. Restart the site.", file=sys.stderr
        )
        time.sleep(5)  # The supervisor starts another at once.
        sys.exit(1)


def _end_with_supervisor() -> None:
    """It was killed. Nothing is lost by following at once, and the next start needs the port."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    faulthandler.register(SHOW_STACKS, chain=True)
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    run(socket.socket(fileno=int(sys.argv[1])))
