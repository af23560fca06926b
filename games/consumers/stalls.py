"""Noticing that a player's connection has gone silent in play, and that it has been heard again."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from .connection import ConnectionState

_QUIET_SECONDS = 1.0  # before a ping. A browser answers one by itself, however busy its page is.
_ANSWER_SECONDS = 0.85  # for the pong, beyond the connection's usual round trip
_LATE_SECONDS = 0.1
_TICK_SECONDS = 0.2


async def watch_for_stalls(state: ConnectionState, report: Callable[[int], Awaitable[object]]) -> None:
    """Until the round is no longer under way. `report` gets the milliseconds of silence, and later 0."""
    while state.in_play and not state.gone:
        if (wait := state.heard_at + _QUIET_SECONDS - time.monotonic()) > 0.01:
            await asyncio.sleep(_to_next_tick(wait))
            continue
        heard_at = state.heard_at
        state.measure()
        await _listen(_ANSWER_SECONDS + min(state.round_trip, 2))
        if state.heard_at == heard_at:
            await report(round((time.monotonic() - heard_at) * 1000))
            while state.heard_at == heard_at and not state.gone:
                await _listen(_TICK_SECONDS / 2)
            if not state.gone:
                await report(0)


async def _listen(seconds: float) -> None:
    """Wait, and wait again if the timer was late: this process was busy then, and has yet to read its sockets."""
    while True:
        wait = _to_next_tick(seconds)
        due = time.monotonic() + wait
        await asyncio.sleep(wait)
        if time.monotonic() < due + _LATE_SECONDS:
            return


def _to_next_tick(seconds: float) -> float:
    """All connections' timers fall on the same ticks, since waking the process costs more than a ping does."""
    return seconds + -(time.monotonic() + seconds) % _TICK_SECONDS
