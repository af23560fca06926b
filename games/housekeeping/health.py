"""Whether a move could be stored now."""

import asyncio
import logging
import time
from contextlib import suppress

from django.db import DatabaseError, connection, transaction

from ..consumers.process import Process
from ..deals import fresh_table
from ..engine import stored
from ..engine.table import Mode
from ..models import Fact, StoredTable, clock
from ..ordering.base import Unavailable
from ..ordering.database import DatabaseThreads

logger = logging.getLogger(__name__)

_PATIENCE = 2.4
_LEAST_GAP = 0.1  # between two probes, however often it is asked
_FAILURE_COUNTS_MS = 3000


class Health:
    def __init__(self, process: Process) -> None:
        self._process, self._in_database = process, DatabaseThreads(2, _PATIENCE)
        self._probe: asyncio.Task[Unavailable | None] | None = None
        self._probed_at, self.failing = 0.0, ""  # the store that fails

    async def fault(self) -> Unavailable | None:
        """None if all is well. Those who ask together share a probe."""
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._look())
        return await asyncio.shield(self._probe)

    async def _look(self) -> Unavailable | None:
        await asyncio.sleep(self._probed_at + _LEAST_GAP - time.monotonic())
        fault = await self._try_both_stores()
        if fault and not self.failing:
            logger.error("Moves cannot be stored: %s", " ".join(str(fault).split()))
        elif self.failing and not fault:
            logger.warning("Moves can be stored again")
        self._probed_at, self.failing = time.monotonic(), fault.store if fault else ""
        return fault

    async def _try_both_stores(self) -> Unavailable | None:
        ordering, deadline = self._process.ordering, asyncio.get_running_loop().time() + _PATIENCE
        try:
            await self._in_database(_write, self._process.id)
            async with asyncio.timeout_at(deadline):
                await ordering.probe()
        except Unavailable as error:
            return error
        except DatabaseError as error:
            return Unavailable(str(error), "database")
        except TimeoutError:
            return Unavailable("no answer")
        # A probe can fit in a file where a move does not, or miss its damaged page.
        failure, lately = ordering.last_failure, ordering.now() - ordering.up_since < _FAILURE_COUNTS_MS
        return failure if lately and failure and failure.store == "database" else None


def _write(worker: str) -> None:
    """Write a table as a move would, and take it back. The note that stays makes the commit reach the disk."""
    state = stored.dump(fresh_table(Mode.ONLINE))
    try:
        with transaction.atomic():
            with transaction.atomic():
                StoredTable.objects.create(code=f"probe-{worker}", state=state)
                transaction.set_rollback(True)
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
