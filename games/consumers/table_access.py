"""All that a view can do with open sockets, and with a table, whose latest state may not have reached the database."""

from collections.abc import Collection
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


@for_views
async def keep_replay(replay_id: str) -> None:
    """With Redis, write this round to the database now, if it has only just ended."""
    await this_process().ordering.keep_replay(replay_id)


@for_views
async def player_merged(old: str, new: str) -> None:
    """The old player's open sockets, on every worker, go on as the new player's."""
    await this_process().tell_every_worker(("merged", old, new))


@for_views
async def drop_devices(devices: Collection[str]) -> None:
    """Close these devices' sockets on every worker. Those that come back are identified again."""
    await this_process().tell_every_worker(("dropped", list(devices)))
