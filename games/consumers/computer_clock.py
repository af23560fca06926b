"""When the computer acts."""

import asyncio
import time
from typing import TYPE_CHECKING

from ..engine.commands import Play
from ..engine.computer import PACE_MS, PLAYERS
from ..engine.table import Phase
from ..engine.view import computer_view

if TYPE_CHECKING:
    from .live_table import LiveTable

MOST_ALLOWANCE = 0.4


class ComputerClock:
    """Runs in the process that holds the person's socket."""

    def __init__(self, live: "LiveTable") -> None:
        self._live = live
        self._timer: asyncio.TimerHandle | None = None
        self._since: tuple[int, int] | None = None  # the round and the flip that the clock runs from
        self._due = 0.0

    def follow(self) -> None:
        """Start, restart or stop, to suit the table as it now is."""
        table = self._live.table
        if table.phase is not Phase.PLAYING or not self._live.sockets:
            self.stop()
        elif self._since != (table.round, table.flips):
            self.stop()
            self._since, self._due = (table.round, table.flips), time.monotonic()
            self._wait(0)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._since = None

    def _wait(self, allowance: float) -> None:
        now, pace = time.monotonic(), PACE_MS[self._live.table.level] / 1000
        # Counted from when it was due, so lateness does not add up; a long stall is not made good.
        self._due = max(self._due, now - 0.02) + pace + allowance
        self._timer = self._live.hall.loop.call_later(self._due - now, self._act)
        # A busy socket is not pinged otherwise, and its first sample was taken while the page was loading.
        self._live.sockets[0].link.measure()

    def _act(self) -> None:
        live, table = self._live, self._live.table
        choice = PLAYERS[table.level](computer_view(table, 1))
        if choice:
            live.hall.spawn(live, live.submit(1, Play(table.round, *choice)))
        # Its card reaches the person late, and their answer arrives late: it waits that much longer.
        self._wait(min(live.sockets[0].link.round_trip, MOST_ALLOWANCE) if choice else 0)
