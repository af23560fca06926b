"""Who is asking: the device that holds a key, and the player whom that device stands for."""

from typing import NamedTuple

from .codes import digest
from .models import Device


class Identity(NamedTuple):
    device: str
    player: str


def identify(key: str) -> Identity:
    """A device that was never linked is its own player."""
    device = digest(key)
    player = Device.objects.filter(id=device).values_list("player", flat=True).first()
    return Identity(device=device, player=player or device)
