"""Starting and stopping a server process, and the jobs that belong to no feature."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection

from ..consumers.jobs import Job, stop_jobs
from ..consumers.process import start_process
from ..identity import store_visits
from ..models import DailyCount, Worker, clock
from ..models.workers import LOOK_SECONDS, REPORT_EVERY
from ..ordering import sqlite_log
from ..ordering.base import RENEWAL_SECONDS, Unavailable
from ..ordering.database import DatabaseThreads, in_database
from ..replays import progress
from . import cleanup, errors
from .health import Health

_BUSY_SECONDS = 2  # between two rounds of the chores, while anyone is here
_REPLAY_SECONDS = 5
_PROBE_SECONDS = 5  # while a store is failing


class Jobs:
    """Starts the process, and runs its jobs until `stop`. With nobody here, only its report is written."""

    def __init__(self) -> None:
        self.process = start_process()
        self.health = Health(self.process)
        self._slowly = DatabaseThreads(1, patience=None)
        self._reported: tuple[dict[str, object], str] | None = None
        self._reported_at: datetime | None = None
        self._refused = 0
        self._chores = Job(self._do_chores)
        self._probing = Job(self._probe, rest=_PROBE_SECONDS)
        self._reading_replays = Job(self._read_new_replays)
        at_once = [self._chores, self._reading_replays, self.process.tables.clocks]
        at_once += map(Job, (self._renew_lease, self._listen, self._keep_up, self._clean_up))
        if settings.REDIS_URL or connection.vendor != "sqlite":
            at_once.append(Job(self._report_if_asked))
        for each in at_once:
            each.wake()

    def note_visit(self) -> None:
        """A request or a socket may leave counts, errors and replays behind."""
        self._chores.wake(after=_BUSY_SECONDS)
        self._reading_replays.wake(after=_REPLAY_SECONDS)

    async def stop(self) -> None:
        cleanup.stopping.set()
        unfinished = [task for table in self.process.tables.by_code.values() for task in table.tasks]
        if running := [*stop_jobs(), *unfinished]:
            await asyncio.wait(running, timeout=2)
        await self.process.ordering.close()
        with suppress(Unavailable):
            await self.process.presence.write()
            await in_database(_store_notes)
            await in_database(cleanup.retire, Worker.objects.filter(id=self.process.id))

    async def _renew_lease(self) -> float:
        process, before = self.process, self.process.ordering.workers
        try:
            await process.ordering.renew_lease()
        except Unavailable:
            self._probing.wake()
        if before - process.ordering.workers:
            process.tables.worker_has_gone()
            process.news_was_lost()
            self._reported = None
            self._chores.wake()
        return RENEWAL_SECONDS

    async def _listen(self) -> float:
        await self.process.ordering.listen(self.process.hear)
        return 0.5

    async def _keep_up(self) -> None:
        await self.process.ordering.keep_up()

    async def _probe(self) -> float | None:
        fault = await self.health.fault()
        self._chores.wake()
        return 0 if fault else None

    async def _do_chores(self) -> float:
        process = self.process
        if self.health.failing or process.counters.refused != self._refused:
            self._refused = process.counters.refused
            self._probing.wake()
        try:
            await self._report()
            await in_database(_store_notes)
        except Unavailable:
            self._probing.wake()
            raise
        if connection.vendor == "sqlite" and (not settings.REDIS_URL or self._is_first_worker()):
            await asyncio.to_thread(sqlite_log.fold_if_long, connection.settings_dict["NAME"])
        if process.tables.by_code:
            self._reading_replays.wake(after=_REPLAY_SECONDS)
        if process.presence.open or process.tables.by_code:
            return _BUSY_SECONDS
        return (REPORT_EVERY - self._since_report()).total_seconds()

    async def _report(self) -> None:
        process, counters, tables = self.process, self.process.counters, self.process.tables.by_code.values()
        counters.tables = sum(table.users > 0 for table in tables)
        counters.sockets = sum(len(table.sockets) for table in tables)
        report = asdict(counters), self.health.failing
        if report == self._reported and self._since_report() < REPORT_EVERY:
            return
        others = await in_database(_write_report, process.id, *report)
        self._reported, self._reported_at = report, clock.now()
        for worker in others:
            if not await process.ordering.has_lease(worker):
                self._reported = None  # Until this has been done, the report is not.
                await in_database(Worker.objects.filter(id=worker).mark_lapsed)
                process.news_was_lost()

    def _since_report(self) -> timedelta:
        """By the clock that readers of the report use, which may have been set in either direction."""
        return abs(clock.now() - self._reported_at) if self._reported_at else REPORT_EVERY

    async def _report_if_asked(self) -> float:
        """A server that is starting makes this worker's report overdue, and so does one that took it for dead."""
        if not await in_database(_has_current_report, self.process.id):
            self._reported = None
            self._chores.wake()
        return LOOK_SECONDS

    async def _read_new_replays(self) -> float | None:
        """So that no page has more than its own few to read."""
        if not await self._slowly(progress.read_some):
            return None
        self._chores.wake(after=_BUSY_SECONDS)  # to store their counts
        return 0.05

    async def _clean_up(self) -> float:
        return await self._slowly(cleanup.clean_up_if_due)

    def _is_first_worker(self) -> bool:
        return min(self.process.ordering.workers, default="") == self.process.id


def _store_notes() -> None:
    DailyCount.store_noted()
    errors.store()
    store_visits()


def _has_current_report(worker: str) -> bool:
    clock.follow_database()
    return Worker.objects.filter(id=worker, seen_at__gt=clock.now() - REPORT_EVERY).exists()


def _write_report(worker: str, counters: dict[str, object], failing: str) -> list[str]:
    """Returns the other workers whose reports are current."""
    report = Worker(
        id=worker,
        seen_at=clock.now(),
        counters=counters,
        alone_at="" if settings.REDIS_URL else settings.SPEED_HOME,
        failing=failing,
    )
    fields = ["seen_at", "counters", "alone_at", "failing"]
    Worker.objects.bulk_create([report], update_conflicts=True, update_fields=fields, unique_fields=["id"])
    return list(Worker.objects.live().exclude(id=worker).values_list("id", flat=True))
