"""What a server process does by the clock, apart from its tables: the cleanup, its report and its health."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta

from django.conf import settings

from ..consumers.open_tables import open_hall
from ..limits import Limit
from ..models import Worker, clock
from ..ordering.base import Unavailable
from ..ordering.database import DatabaseThreads, in_database
from ..replays import progress
from . import cleanup
from .health import Health

REPORT_SECONDS = 2
CLEANUPS = Limit("cleanup", 1, timedelta(hours=1), optional=False)


class Jobs:
    """Opens the process's hall, and runs until `close`."""

    def __init__(self) -> None:
        self.hall = hall = open_hall()
        self.health = Health(hall)
        slowly = DatabaseThreads(1, patience=None)
        hall.every(REPORT_SECONDS, self._report)
        hall.every(5, self.health.fault)
        hall.every(2, lambda: self._coach(slowly))
        hall.every(300, lambda: slowly(_clean_up_if_due))

    async def close(self) -> None:
        cleanup.stopping.set()
        await self.hall.close()
        with suppress(Unavailable):
            await in_database(cleanup.retire, Worker.objects.filter(id=self.hall.worker))

    async def _coach(self, slowly: DatabaseThreads) -> None:
        """One worker reads the new replays, so that no page has more than its own few to read."""
        while min(await self.hall.workers()) == self.hall.worker:
            if not await slowly(progress.read_some):
                return
            await asyncio.sleep(0.05)

    async def _report(self) -> None:
        hall, counters = self.hall, self.hall.counters
        counters.tables = len(hall.tables)
        counters.sockets = sum(len(live.sockets) for live in hall.tables.values())
        await in_database(clock.follow_database)
        alone_at = "" if settings.REDIS_URL else settings.SPEED_HOME
        await in_database(Worker(hall.worker, clock.now(), asdict(counters), alone_at).save)
        # A worker that was killed leaves rows that say its players are here.
        alive, recently = await hall.workers(), clock.now() - timedelta(seconds=3 * REPORT_SECONDS)
        silent = Worker.objects.exclude(id__in=alive).filter(seen_at__lt=recently).live()
        await in_database(silent.update, seen_at=recently - timedelta(minutes=1))


def _clean_up_if_due() -> None:
    if CLEANUPS.take():
        cleanup.logger.info("Cleanup deleted %s", cleanup.in_words(cleanup.clean_up()))
        if cleanup.stopping.is_set():
            CLEANUPS.give_back("")
