"""How fast one socket may send."""

from ..limits import COMMAND_BURST, COMMANDS_PER_SECOND

_GRACE = 200  # refusals in a row, roughly, before the socket is closed
_FORGIVEN_PER_SECOND = 5


class Throttle:
    """A token bucket, and a count of the times that it was found empty."""

    __slots__ = ("_at", "_refused", "_tokens")

    def __init__(self, now: float) -> None:
        self._at, self._tokens, self._refused = now, float(COMMAND_BURST), 0.0

    def allows(self, now: float) -> bool:
        elapsed, self._at = now - self._at, now
        self._tokens = min(COMMAND_BURST, self._tokens + elapsed * COMMANDS_PER_SECOND)
        self._refused = max(0.0, self._refused - elapsed * _FORGIVEN_PER_SECOND)
        if self._tokens < 1:
            self._refused += 1
            return False
        self._tokens -= 1
        return True

    @property
    def flooding(self) -> bool:
        return self._refused > _GRACE
