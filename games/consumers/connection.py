"""What the server knows of a socket's health. It reaches the consumer as an ASGI extension."""

from collections.abc import Callable
from dataclasses import dataclass

EXTENSION = "speed.link"


@dataclass(slots=True)
class Link:
    round_trip: float = 0.0  # seconds, by WebSocket ping and pong
    in_play: bool = False  # asks the server to notice silence quickly
    gone: bool = False  # closed, though the consumer may not have read so far
    stopping: bool = False  # closed because the server is stopping
    measure: Callable[[], None] = lambda: None  # asks for a new sample of the round trip
    measured: Callable[[], None] = lambda: None  # is told of one
