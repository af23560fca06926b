"""What the server knows of a socket's health. It reaches the consumer as an ASGI extension."""

from collections.abc import Callable
from dataclasses import dataclass

EXTENSION = "speed.link"


@dataclass(slots=True)
class Link:
    round_trip: float = 0.0  # seconds, by WebSocket ping and pong
    in_play: bool = False  # asks the server to notice silence quickly
    measure: Callable[[], None] = lambda: None  # asks for a new sample of the round trip
