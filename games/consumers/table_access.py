"""All that a view can do with a table, whose latest state may not have reached the database."""

from contextlib import suppress

from ..engine.commands import Command
from ..engine.position import Seat
from ..engine.table import Table
from ..ordering.base import Gone
from .process import for_views, this_process


@for_views
async def read_table(code: str, at_least: int = 0) -> Table:
    """Raises Gone."""
    with this_process().tables.use(code) as table:
        await table.refresh(at_least)
        return table.table


@for_views
async def submit(code: str, seat: Seat, command: Command, at_least: int = 0) -> None:
    with this_process().tables.use(code) as table:
        await table.refresh(at_least)
        await table.submit(seat, command)


@for_views
async def overwrite_table(code: str, replacement: Table, at_least: int = 0) -> None:
    with this_process().tables.use(code) as table:
        await table.refresh(at_least)
        await table.overwrite(replacement)


@for_views
async def seats_changed(code: str) -> None:
    with suppress(Gone), this_process().tables.use(code) as table:
        await table.copy_seats()


@for_views
async def write_checkpoints() -> None:
    """With Redis, bring the database up to date now, with any round that has just ended."""
    await this_process().ordering.checkpoint(early_ms=1000)
