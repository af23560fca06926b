"""The port, and the addresses at which it can be opened."""

import errno
import socket
import time
from contextlib import suppress

from django.core.management import CommandError


def listen(host: str, port: int, tries: int = 10) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=4096, dualstack_ipv6=host == "::")
    except (OSError, OverflowError, ValueError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            if tries:
                # The workers of a server that was just killed may not have ended yet.
                time.sleep(0.1)
                return listen(host, port, tries - 1)
            raise CommandError(
                f"Port {port} is already in use. Stop the program that has it, or choose another:"
                f" `speedsite serve --port {port + 1}`, or `make run PORT={port + 1}`."
            ) from None
        raise CommandError(f"Cannot listen on --host {host} --port {port}: {error}.") from None
    listener.setblocking(False)
    return listener


def addresses(listener: socket.socket) -> list[str]:
    """For this machine, then for the others on its network."""
    host, port = listener.getsockname()[:2]
    if host not in ("0.0.0.0", "::"):
        return [f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"]
    found = [f"http://127.0.0.1:{port}/"]
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # Sends nothing: connecting a UDP socket only asks which interface leads out.
        probe.connect(("192.0.2.1", 9))
        found.append(f"http://{probe.getsockname()[0]}:{port}/")
    return found
