"""Whether a move could be stored now."""

import asyncio
import logging
import time
from contextlib import suppress

from django.db import connection, transaction

from ..consumers.open_tables import Hall
from ..deals import fresh_table
from ..engine import stored
from ..engine.table import Mode
from ..models import Fact, StoredTable, clock
from ..ordering import sql
from ..ordering.base import Unavailable
from ..ordering.database import DatabaseThreads

logger = logging.getLogger(__name__)

_PATIENCE = 2.4
_LEAST_GAP = 0.1  # between two probes, however often it is asked
_FAILURE_COUNTS_MS = 3000


class Health:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._in_database = DatabaseThreads(2, _PATIENCE)
        self._probe: asyncio.Task[str] | None = None
        self._probed_at = 0.0
        self._fault = ""

    async def fault(self) -> str:
        """Empty if all is well. Those who ask together share a probe."""
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._look())
        return await asyncio.shield(self._probe)

    async def _look(self) -> str:
        await asyncio.sleep(self._probed_at + _LEAST_GAP - time.monotonic())
        hall, store = self._hall, "database"
        try:
            async with asyncio.timeout(_PATIENCE):
                await self._in_database(_write, hall.worker)
                store = "Redis"
                await hall.ordering.probe()
            # A probe can fit in a file where a move does not, or miss its damaged page.
            lately = hall.ordering.now() - hall.ordering.up_since < _FAILURE_COUNTS_MS
            fault = hall.failure if lately and hall.failure.startswith("database") else ""
        except Unavailable as error:
            fault = str(error)
        except TimeoutError:
            fault = f"{store}: no answer"
        if fault and not self._fault:
            logger.error("Moves cannot be stored: %s", " ".join(fault.split()))
        elif self._fault and not fault:
            logger.warning("Moves can be stored again")
        self._probed_at, self._fault = time.monotonic(), fault
        return fault


def _write(worker: str) -> None:
    """A table, as a move would. The note that stays makes the commit reach the disk."""
    try:
        with transaction.atomic():
            StoredTable(code=f"probe-{worker}", state=stored.dump(fresh_table(Mode.ONLINE))).save(force_insert=True)
            sql.run("DELETE FROM games_storedtable WHERE code = %s", [f"probe-{worker}"])
            Fact.objects.bulk_create(
                [Fact("probe", clock.now().timestamp())],
                update_conflicts=True,
                update_fields=["value"],
                unique_fields=["name"],
            )
    finally:
        # An open connection would go on using a file that has been replaced, damaged or made read-only.
        with suppress(Exception):
            connection.close()
