"""What the server knows of a socket's health. It reaches the consumer as an ASGI extension."""

from collections.abc import Callable
from dataclasses import dataclass

EXTENSION = "speed.connection"


@dataclass(slots=True)
class ConnectionState:
    round_trip: float = 0.0  # in seconds, by WebSocket ping and pong
    heard_at: float = 0.0  # on the steady clock
    in_play: bool = False  # The consumer sets this to have silence noticed quickly.
    gone: bool = False  # The socket has closed, though the consumer may not have read so far.
    stopping: bool = False  # It was closed because the server is stopping.
    measure: Callable[[], None] = lambda: None  # asks for a new sample of the round trip
    measured: Callable[[], None] = lambda: None  # is called when one has come
