"""The interface that both orderings keep."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple, TypeAlias

from ..engine import stored
from ..engine.table import Phase, Table

logger = logging.getLogger(__name__)


class Snapshot(NamedTuple):
    seq: int
    table: Table | None  # None if what is stored is damaged


Listener: TypeAlias = Callable[[str, Snapshot | None], Awaitable[None]]  # None for a nudge


class Gone(Exception):
    """The table does not exist."""


class Unavailable(Exception):
    """The store did not answer, and nothing was written."""


class FateUnknown(Unavailable):
    """The store did not answer, and the write may stand."""


class Ordering(ABC):
    """Every method may raise Unavailable."""

    def __init__(self, worker: str) -> None:
        self.worker = worker

    @abstractmethod
    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        """The table as stored now, with a `seq` no lower than one already seen. Raises Gone."""

    @abstractmethod
    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        """Store `after` as `seq + 1`, if the store is still at `seq`. A round that ends is kept with it."""

    @abstractmethod
    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        """The tables that are no longer at the given `seq`, or no longer there."""

    async def renew_lease(self) -> frozenset[str]:
        """Say that this worker lives, and learn which others do."""
        return frozenset((self.worker,))

    async def follow(self, listener: Listener) -> None:  # noqa: B027
        """Until cancelled, pass on other workers' commits to the tables loaded here."""

    async def checkpoint(self, early_ms: int = 0) -> int:
        """Write to the database the tables that are due, whichever worker changed them. Says how many."""
        return 0

    async def nudge(self, code: str) -> None:  # noqa: B027
        """Tell the other workers at this table that a flip was refused. Nothing is stored."""

    async def release(self, code: str) -> None:  # noqa: B027
        """This worker no longer has the table open."""

    async def close(self) -> None:  # noqa: B027
        pass


def read(seq: int, state: str | bytes) -> Snapshot:
    try:
        table = stored.load(state)
    except stored.NewerFormat as error:
        raise Unavailable(str(error)) from None
    if table is None:
        logger.error("A stored table is damaged: %r", state[:4000])
    return Snapshot(seq, table)


def ends_round(before: Table, after: Table) -> bool:
    return after.phase is Phase.FINISHED and before.phase is not Phase.FINISHED
