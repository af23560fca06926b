"""The registry of the tables that are open in this process."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..ordering.base import News, Ordering, Unavailable, read
from ..ordering.database import in_database
from .counters import Counters
from .open_table import OpenTable
from .seating import tenancies

_LINGER_SECONDS = 2  # An unused table stays open so long, since a reload or a party's next look soon needs it.


class OpenTables:
    def __init__(self, ordering: Ordering, counters: Counters) -> None:
        self.by_code: dict[str, OpenTable] = {}
        self._ordering, self._counters, self._workers = ordering, counters, ordering.workers

    @contextmanager
    def use(self, code: str) -> Iterator[OpenTable]:
        """The process's one copy of a table. A new one is empty until it is refreshed or entered."""
        if code not in self.by_code:
            self.by_code[code] = OpenTable(code, self._ordering, self._counters)
        table = self.by_code[code]
        table.users += 1
        try:
            yield table
        finally:
            table.users, table.used_at = table.users - 1, time.monotonic()

    async def hear(self, news: News) -> None:
        """Take in what another worker has announced."""
        match news:
            case ["table", code, seq, state] if table := self.by_code.get(code):
                with suppress(Unavailable):
                    await table.hear(read(seq, state))
            case ["signal", code, text, about] if table := self.by_code.get(code):
                await table.pass_on(text, about)

    async def tidy(self) -> None:
        """Settle the tables that need it, which is all of them when a worker has gone, and close the unused."""
        lapsed, self._workers = self._workers - self._ordering.workers, self._ordering.workers
        unused_since = time.monotonic() - _LINGER_SECONDS
        for code, table in list(self.by_code.items()):
            if lapsed or table.unsettled:
                table.unsettled = False
                table.in_background(table.settle())
            elif not (table.users or table.tasks) and table.used_at < unused_since:
                del self.by_code[code]
                table.in_background(self._ordering.release(code))

    async def catch_up(self) -> None:
        """Heal lost announcements, and notice tables that were deleted or that Redis has lost."""
        known = {code: table.seq for code, table in self.by_code.items() if table.loaded}
        for code in await self._ordering.moved_on(known) if known else ():
            if (table := self.by_code.get(code)) and table.seq == known[code]:
                table.in_background(table.refresh())

    async def check_seats(self) -> None:
        """Where a guest's seat is shown as free or freeable, see that the rows still say so."""
        shown = {code: table for code, table in self.by_code.items() if table.sockets and table.awaits_guest}
        for code, held in (await in_database(tenancies, shown)).items() if shown else ():
            if held != shown[code].table.tenancies:
                shown[code].in_background(shown[code].copy_seats())
