"""Who is here. A process knows its own sockets at once, and writes their `Connection` rows behind, together."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import islice
from typing import TypeAlias

from django.conf import settings
from django.db import transaction

from ..identity import note_visit
from ..limits import SOCKETS_PER_ADDRESS, OverLimit
from ..models import Connection, Party, StoredTable, Worker, clock
from ..ordering.base import Unavailable
from ..ordering.batches import settle
from ..ordering.database import in_database
from .jobs import Job

logger = logging.getLogger(__name__)

DepartureHook: TypeAlias = Callable[[list[Connection]], None]
ChangeHook: TypeAlias = Callable[[list[Connection]], Awaitable[None]]

_GATHER_SECONDS = 0.5
_MOST_AT_ONCE = 200  # since with SQLite the moves wait for this transaction

_departure_hooks: list[DepartureHook] = []
_change_hooks: list[ChangeHook] = []


def on_departure(hook: DepartureHook) -> DepartureHook:
    """It is called in the transaction that deletes the rows, with their parties and tables locked."""
    _departure_hooks.append(hook)
    return hook


def on_change(hook: ChangeHook) -> ChangeHook:
    """It is called on the event loop with this process's arrivals and departures, once they are stored."""
    _change_hooks.append(hook)
    return hook


class Presence:
    def __init__(self) -> None:
        self.open: dict[str, Connection] = {}
        self._by_address: Counter[str] = Counter()
        self._unwritten: dict[str, Connection] = {}  # One that is not open any more has departed.
        self._waiting: list[asyncio.Future[None]] = []
        self._writing = False
        self._writer = Job(self.write, rest=0.1)

    def check_limit(self, address: str, player: str, table: str | None = None) -> None:
        """Raises OverLimit. `table` is the code that a table's socket asks for, which is empty for a save slot."""
        if not settings.SPEED_RATE_LIMITS or self._by_address[address] < SOCKETS_PER_ADDRESS:
            return
        # Whoever returns to a seat takes the place of their last socket, which may have died unseen.
        own = [row for row in self.open.values() if (row.address, row.player) == (address, player)]
        if table is None or not any(row.seat is not None and table in ("", row.table_id) for row in own):
            raise OverLimit

    def arrive(self, row: Connection) -> None:
        """Raises OverLimit."""
        self.check_limit(row.address, row.player, row.table_id)
        self.open[row.id] = row
        self._by_address[row.address] += 1
        self._note(row)

    def depart(self, connection: str) -> None:
        if row := self.open.pop(connection, None):
            if row.table_id:
                note_visit(row.device)
            self._by_address[row.address] -= 1
            if not self._by_address[row.address]:
                del self._by_address[row.address]
            self._note(row)

    def change_player(self, connection: str, player: str) -> None:
        if row := self.open.get(connection):
            row.player = player
            self._note(row)

    async def written(self) -> None:
        """Returns once all who have come and gone so far are in the database. Raises Unavailable."""
        if not (self._unwritten or self._writing):
            return
        self._waiting.append(done := asyncio.get_running_loop().create_future())
        self._writer.wake()
        await done

    async def write(self) -> None:
        waiting, self._waiting = self._waiting, []
        outcome: Exception | None = Unavailable("who is here could not be written", "database")
        self._writing = True
        try:
            for _ in range(0, len(self._unwritten), _MOST_AT_ONCE):
                await self._write_some()
            outcome = None
        finally:
            self._writing = False
            for done in waiting:
                settle(done, outcome)

    def _note(self, row: Connection) -> None:
        self._unwritten[row.id] = row
        self._writer.wake(after=_GATHER_SECONDS)

    async def _write_some(self) -> None:
        rows = [self._unwritten.pop(id_) for id_ in list(islice(self._unwritten, _MOST_AT_ONCE))]
        arrived = [row for row in rows if row.id in self.open]
        departed = [row for row in rows if row.id not in self.open]
        try:
            await in_database(store, arrived, departed)
        except BaseException:
            self._unwritten = {row.id: row for row in rows} | self._unwritten
            raise
        for hook in _change_hooks:
            try:
                await hook(rows)
            except Unavailable:
                pass  # The health check logs an outage once.
            except Exception:
                logger.exception("News of who is here could not be passed on")


def store(arrived: list[Connection], departed: list[Connection]) -> None:
    """Doing it twice changes nothing. An arrival at a table or a party that has been deleted gets no row."""
    rows = [*arrived, *departed]
    with transaction.atomic():
        parties: set[str | None] = {None}
        tables: set[str | None] = {None}
        if codes := {row.party_id for row in rows if row.party_id}:
            locked = Party.objects.filter(code__in=codes).order_by("code").select_for_update()
            parties.update(locked.values_list("code", flat=True))
        if codes := {row.table_id for row in rows if row.table_id}:
            tables.update(StoredTable.objects.lock(codes))
        if arrived:
            # A worker's first socket can come before its first report.
            Worker.objects.bulk_create([Worker(id=arrived[0].worker_id)], ignore_conflicts=True)
            placed = [row for row in arrived if row.table_id in tables and row.party_id in parties]
            Connection.objects.bulk_create(
                placed, update_conflicts=True, update_fields=["player"], unique_fields=["id"]
            )
        if departed:
            Connection.objects.filter(id__in=[row.id for row in departed]).delete()
            if left := {row.table_id for row in departed if row.seat is not None}:
                StoredTable.objects.filter(code__in=left).update(last_active=clock.now())
            for hook in _departure_hooks:
                hook(departed)
