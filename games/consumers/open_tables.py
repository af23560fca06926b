"""The registry of the tables that are open in this process, and the jobs that look after tables."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db.models import Min

from ..models import StoredTable
from ..ordering.base import Gone, News, Ordering, Unavailable, due_time, read
from ..ordering.database import in_database
from .counters import Counters
from .jobs import Job
from .open_table import OpenTable
from .seating import tenancies

_LINGER_SECONDS = 2  # An unused table stays open so long, since a reload or a party's next look soon needs it.
_TIDY_SECONDS = 0.5
_CHECK_SECONDS = 2
_POLL_SECONDS = 0.1  # while the other workers cannot be heard
_MOST_DUE = 100


class OpenTables:
    def __init__(self, ordering: Ordering, counters: Counters) -> None:
        self.by_code: dict[str, OpenTable] = {}
        self._ordering, self._counters = ordering, counters
        self._tidying = Job(self._tidy)
        self._catching_up = Job(self._catch_up)
        self._checking_seats = Job(self._check_seats)
        self.clocks = Job(self._run_clocks, rest=0.5)

    @contextmanager
    def use(self, code: str) -> Iterator[OpenTable]:
        """The process's one copy of a table. A new one is empty until it is refreshed or entered."""
        if code not in self.by_code:
            self.by_code[code] = OpenTable(code, self._ordering, self._counters)
            self._tidying.wake(after=_TIDY_SECONDS)
            self._catching_up.wake(after=self._between_catch_ups())
            self._checking_seats.wake(after=_CHECK_SECONDS)
        table = self.by_code[code]
        table.users += 1
        try:
            yield table
        finally:
            table.users -= 1
            table.used_at = time.monotonic()

    async def hear(self, news: News) -> None:
        """Take in what another worker has announced."""
        match news:
            case ["table", code, seq, state] if table := self.by_code.get(code):
                with suppress(Unavailable):
                    await table.hear(read(seq, state))
            case ["signal", code, text, about] if table := self.by_code.get(code):
                await table.pass_on(text, about)

    def worker_has_gone(self) -> None:
        """Its players are no longer at their tables, and its clocks are nobody's."""
        for table in self.by_code.values():
            table.unsettled = True
        self.clocks.wake(after=_LINGER_SECONDS)  # by when its last changes have reached the database

    async def _tidy(self) -> float | None:
        """Settle the tables that need it, and close the unused."""
        unused_since = time.monotonic() - _LINGER_SECONDS
        for code, table in list(self.by_code.items()):
            if table.unsettled:
                table.unsettled = False
                table.in_background(table.settle())
            elif not (table.users or table.tasks) and table.used_at < unused_since:
                del self.by_code[code]
                table.close()
                if table.loaded and due_time(table.table) is not None:
                    self.clocks.wake()
        return _TIDY_SECONDS if self.by_code else None

    async def _catch_up(self) -> float | None:
        """Heal lost announcements, and notice tables that were deleted or that Redis has lost."""
        known = {code: table.seq for code, table in self.by_code.items() if table.loaded}
        for code in await self._ordering.moved_on(known) if known else ():
            if (table := self.by_code.get(code)) and table.seq == known[code]:
                table.in_background(table.refresh())
        return self._between_catch_ups() if self.by_code else None

    def _between_catch_ups(self) -> float:
        return _CHECK_SECONDS if self._ordering.hears_others else _POLL_SECONDS

    async def _check_seats(self) -> float | None:
        """Where a friend's seat is shown as free or freeable, see that the rows still say so."""
        shown = {code: table for code, table in self.by_code.items() if table.sockets and table.awaits_friend}
        for code, held in (await in_database(tenancies, shown)).items() if shown else ():
            if held != shown[code].table.tenancies:
                shown[code].in_background(shown[code].copy_seats())
        return _CHECK_SECONDS if self.by_code else None

    async def _run_clocks(self) -> float | None:
        """Look at each table whose stored due time has come, which is all that it takes to end its round."""
        now = self._ordering.now()
        due, next_at = await in_database(_due_tables, now)
        await asyncio.gather(*map(self._look_at, due))
        if due:
            return _CHECK_SECONDS if len(due) < _MOST_DUE else 0
        return None if next_at is None else (next_at - self._ordering.now()) / 1000

    async def _look_at(self, code: str) -> None:
        with suppress(Gone, Unavailable), self.use(code) as table:
            await table.refresh()
            # Looking may have changed nothing, and the row must not stay due.
            row = StoredTable.objects.filter(code=code, seq__lte=table.seq)
            await in_database(row.update, due_at=due_time(table.table))


def _due_tables(now: int) -> tuple[list[str], int | None]:
    """Some that are due, and the time of the next that is not."""
    due = StoredTable.objects.filter(due_at__lte=now).order_by("due_at").values_list("code", flat=True)
    return list(due[:_MOST_DUE]), StoredTable.objects.filter(due_at__gt=now).aggregate(at=Min("due_at"))["at"]
