"""All that a server process does by the clock."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta

from django.conf import settings
from django.db import connection

from ..consumers.admission import record_departures
from ..consumers.process import start_process
from ..limits import Limit
from ..models import DailyCount, Worker, clock
from ..ordering import sqlite_log
from ..ordering.base import RENEWAL_SECONDS, Unavailable
from ..ordering.database import DatabaseThreads, in_database
from ..ordering.sqlite_turns import ahead_of_other_writes
from ..parties.consumer import PartyConsumer
from ..replays import progress
from ..rooms.friends_consumer import FriendsConsumer
from ..rooms.search_consumer import StrangerConsumer
from . import cleanup, errors
from .health import Health

logger = logging.getLogger(__name__)

REPORT_SECONDS = 2
CLEANUPS = Limit("cleanup", 1, timedelta(hours=1), optional=False)


class Jobs:
    """Starts the process, and runs its jobs until `stop`."""

    def __init__(self) -> None:
        self.process = process = start_process()
        self.health, self._slowly = Health(process), DatabaseThreads(1, patience=None)
        ordering, tables = process.ordering, process.tables
        # Each job, after the seconds that it rests between two runs.
        jobs: list[tuple[float, Callable[[], Awaitable[object]]]] = [
            (RENEWAL_SECONDS, ordering.renew_lease),
            (0.5, lambda: ordering.listen(tables.hear)),
            (0.1, ordering.keep_up),
            (0.5, tables.tidy),
            (0, self._catch_up),
            (2, tables.check_seats),
            (0.5, self._record_departures),
            (0.5, PartyConsumer.advance_all),
            (1.5, PartyConsumer.refresh_all),
            (0.5, PartyConsumer.record_departures),
            (2, StrangerConsumer.refresh_all),
            (5, FriendsConsumer.refresh_all),
            (REPORT_SECONDS, self._report),
            (5, self.health.fault),
            (5, self._read_new_replays),
            (5, self._fold_sqlite_log),
            (2, lambda: in_database(DailyCount.store_noted)),
            (5, lambda: in_database(errors.store)),
            (300, lambda: self._slowly(_clean_up_if_due)),
        ]
        self._running = [asyncio.create_task(_repeat(rest, job)) for rest, job in jobs]

    async def stop(self) -> None:
        cleanup.stopping.set()
        for task in self._running:
            task.cancel()
        unfinished = [task for table in self.process.tables.by_code.values() for task in table.tasks]
        await asyncio.wait([*self._running, *unfinished], timeout=2)
        await self.process.ordering.close()
        with suppress(Unavailable):
            await self._record_departures()
            await in_database(DailyCount.store_noted)
            await in_database(cleanup.retire, Worker.objects.filter(id=self.process.id))

    async def _catch_up(self) -> None:
        await asyncio.sleep(2 if self.process.ordering.hears_others else 0.1)
        await self.process.tables.catch_up()

    async def _record_departures(self) -> None:
        departures = self.process.departures
        while leaving := dict(itertools.islice(departures.items(), 200)):
            await in_database(record_departures, list(leaving), set(leaving.values()))
            for each in leaving:
                del departures[each]

    async def _read_new_replays(self) -> None:
        """One worker reads them, so that no page has more than its own few to read."""
        while self._is_first_worker():
            if not await self._slowly(progress.read_some):
                return
            await asyncio.sleep(0.05)

    async def _fold_sqlite_log(self) -> None:
        path, alone = connection.settings_dict["NAME"], not settings.REDIS_URL
        mine = connection.vendor == "sqlite" and (alone or self._is_first_worker())
        if mine and await asyncio.to_thread(sqlite_log.fold, path):
            with self.process.ordering.moves_held(), ahead_of_other_writes():
                await asyncio.to_thread(sqlite_log.start_again, path)

    def _is_first_worker(self) -> bool:
        return min(self.process.ordering.workers, default="") == self.process.id

    async def _report(self) -> None:
        process, counters, tables = self.process, self.process.counters, self.process.tables.by_code.values()
        counters.tables = sum(table.users > 0 for table in tables)
        counters.sockets = sum(len(table.sockets) for table in tables)
        for worker in await in_database(_write_report, process.id, asdict(counters), self.health.failing):
            if not await process.ordering.has_lease(worker):
                await in_database(Worker.objects.filter(id=worker).mark_lapsed)


async def _repeat(rest: float, job: Callable[[], Awaitable[object]]) -> None:
    while True:
        try:
            await job()
        except Unavailable:
            pass  # The health check logs an outage once.
        except Exception:
            logger.exception("A job failed, and will be tried again")
        await asyncio.sleep(rest)


def _write_report(worker: str, counters: dict[str, object], failing: str) -> list[str]:
    """Returns the workers whose reports are current."""
    clock.follow_database()
    report = Worker(worker, clock.now(), counters, "" if settings.REDIS_URL else settings.SPEED_HOME, failing=failing)
    fields = ["seen_at", "counters", "alone_at", "failing"]
    Worker.objects.bulk_create([report], update_conflicts=True, update_fields=fields, unique_fields=["id"])
    return list(Worker.objects.live().values_list("id", flat=True))


def _clean_up_if_due() -> None:
    if CLEANUPS.take():
        cleanup.logger.info("Cleanup deleted %s", cleanup.in_words(cleanup.clean_up()))
        if cleanup.stopping.is_set():
            CLEANUPS.give_back("")
