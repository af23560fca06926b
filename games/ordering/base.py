"""The interface that both orderings keep."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from ..engine import stored
from ..engine.lifecycle import next_tick
from ..engine.table import Phase, Table

logger = logging.getLogger(__name__)

Store: TypeAlias = Literal["database", "redis", "queue"]
News: TypeAlias = Sequence[Any]  # for another worker: its kind, and then whatever that kind carries

LEASE_MS = 5000
RENEWAL_SECONDS = 0.5


class Snapshot(NamedTuple):
    seq: int
    table: Table | None  # None if what is stored is damaged


class Gone(Exception):
    """The table does not exist."""


class Unavailable(Exception):
    """The store did not answer, and nothing was written."""

    def __init__(self, reason: str, store: Store = "redis") -> None:
        super().__init__(f"{store}: {reason}")
        self.reason, self.store = reason, store


class FateUnknown(Unavailable):
    """The store did not answer, and the write may stand."""


class Ordering(ABC):
    """Every coroutine may raise Unavailable. The defaults are those of a site that is one process."""

    last_failure: Unavailable | None = None  # of the latest commit
    is_alone = True  # so a table's row is the table itself, and not a checkpoint
    hears_others = True  # news of other workers' commits is arriving

    def __init__(self, worker: str) -> None:
        self.worker = worker
        self.workers = frozenset((worker,))  # those whose leases ran at the last renewal
        self._offset = time.time() - time.monotonic()
        self.up_since = self._renewed_at = self.now()  # no player's clock counts the time before it

    def now(self, monotonic: float | None = None) -> int:
        """The tables' time in milliseconds: the same for all workers, and unmoved when a wall clock is set."""
        return int(((monotonic or time.monotonic()) + self._offset) * 1000)

    @abstractmethod
    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        """The table as stored now, with a `seq` no lower than one already seen. Raises Gone."""

    @abstractmethod
    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        """Store `after` as `seq + 1`, if the store is still at `seq`. A round that ends is kept with it."""

    @abstractmethod
    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        """The tables that are no longer at the given `seq`, or no longer there."""

    async def renew_lease(self) -> None:
        """Say that this worker lives, and learn which others do."""
        self.notice_stall()
        self._renewed_at = self.now()

    async def has_lease(self, worker: str) -> bool:
        if worker not in self.workers:
            await self.renew_lease()
        return worker in self.workers

    async def goes_on_renewing(self, worker: str) -> bool:
        """Whether the worker renews its lease once more. One that has just been killed holds it, but does not."""
        return worker == self.worker

    def notice_stall(self) -> None:
        """Time for which this worker was frozen, or cut off, is the server's fault."""
        if self.now() - self._renewed_at > LEASE_MS:
            self.up_since = self._renewed_at = self.now()

    async def keep_up(self) -> None:  # noqa: B027
        """Until cancelled, do the store's own upkeep."""

    async def checkpoint(self, early_ms: int = 0) -> int:
        """Write to the database the tables that are due, whichever worker changed them. Returns their number."""
        return 0

    async def keep_replay(self, replay_id: str) -> None:  # noqa: B027
        """If that round has ended and is not yet in the database, write it now."""

    async def probe(self) -> None:  # noqa: B027
        """Make a write, where the store is not the database."""

    async def listen(self, hear: Callable[[News], Awaitable[None]]) -> None:
        """Pass the other workers' news to `hear`. It returns when the subscription is lost."""
        await asyncio.Event().wait()

    async def tell_others(self, code: str, news: News) -> None:  # noqa: B027
        """Send news to the other workers that have the table open."""

    async def reach_others(self) -> None:  # noqa: B027
        """Raises Unavailable if no other worker could be reached now."""

    def tell_all(self, news: News) -> None:  # noqa: B027
        """Send news to every other worker."""

    async def release(self, code: str) -> None:  # noqa: B027
        """This worker no longer has the table open."""

    async def close(self) -> None:  # noqa: B027
        pass


def read(seq: int, state: str | bytes) -> Snapshot:
    try:
        table = stored.load(state)
    except stored.NewerFormat as error:
        raise Unavailable(str(error)) from error
    if table is None:
        logger.error("A stored table is damaged: %r", state[:4000])
    return Snapshot(seq, table)


def due_time(table: Table) -> int | None:
    """When its clocks next need a look, even with nobody there. Without clocks, a table that is left just pauses."""
    return next_tick(table) if table.terms.patience_ms else None


def ends_round(before: Table, after: Table) -> bool:
    return after.phase is Phase.FINISHED and before.phase is not Phase.FINISHED
