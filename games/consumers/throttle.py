"""How fast one socket may send."""

from ..limits import COMMAND_BURST, COMMANDS_PER_SECOND

_GRACE = 200  # refusals in a row, roughly, before the socket is closed
_FORGIVEN_PER_SECOND = 5


class Throttle:
    """A token bucket, and a count of the times that it was found empty."""

    __slots__ = ("_at", "_burst", "_rate", "_refused", "_tokens")

    def __init__(self, now: float, rate: float = COMMANDS_PER_SECOND, burst: int = COMMAND_BURST) -> None:
        self._rate, self._burst = rate, burst
        self._at, self._tokens, self._refused = now, float(burst), 0.0

    def allows(self, now: float) -> bool:
        elapsed, self._at = now - self._at, now
        self._tokens = min(self._burst, self._tokens + elapsed * self._rate)
        self._refused = max(0.0, self._refused - elapsed * _FORGIVEN_PER_SECOND)
        if self._tokens < 1:
            self._refused += 1
            return False
        self._tokens -= 1
        return True

    @property
    def flooding(self) -> bool:
        return self._refused > _GRACE
