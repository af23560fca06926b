"""The socket that waits for a stranger, and the job that pairs such sockets."""

from typing import Any

from django.conf import settings
from django.urls import reverse

from ..consumers.jobs import job
from ..consumers.messages import Close
from ..consumers.process import this_process
from ..consumers.waiting import WaitingConsumer, notify
from ..limits import OverLimit
from ..models import Connection, DailyCount
from ..ordering.batches import Batches
from ..ordering.database import in_database
from . import strangers

_may_search: Batches[tuple[str, str], bool] = Batches(strangers.may_search, most=20)
_unpaired: dict[str, "StrangerConsumer"] = {}  # this process's sockets that are still looking, by connection


def _group(connection: str) -> str:
    return f"search.{connection}"


class StrangerConsumer(WaitingConsumer):
    async def enter(self) -> None:
        await self.join_group(_group(self.connection))
        if settings.SPEED_RATE_LIMITS and not await _may_search((self.player, self.address)):
            raise OverLimit
        self.arrive(Connection.Kind.SEARCH)
        await self.process.presence.written()
        await self.tell(type="waiting")
        _unpaired[self.connection] = self
        pair_searches.wake()

    async def news(self, event: dict[str, Any]) -> None:
        pair_searches.wake()

    async def leave(self) -> None:
        if _unpaired.pop(self.connection, None):
            DailyCount.note("alone")
            await self.process.presence.written()  # At once, so that no worker pairs someone who has gone.

    async def end_search(self, room: str | None) -> None:
        """Without a room, it has lost its place to a newer one."""
        if room:
            await self.tell(type="paired", room=reverse("room", args=[room]))
        else:
            await self.hang_up(Close.SUPERSEDED)


@job(rest=0.1)
async def pair_searches() -> float | None:
    """One reading serves all of this process's searches, however many have come since the last."""
    process = this_process()
    if not _unpaired:
        return None
    await process.presence.written()
    searches, paired = await in_database(strangers.pair_waiting, process.ordering.now())
    if paired:
        process.tables.clocks.wake(after=settings.SPEED_PATIENCE_MS / 1000)
    for connection, search in searches.items():
        if not search.is_waiting and (socket := _unpaired.pop(connection, None)):
            await socket.end_search(search.room)
        elif connection in paired:
            await notify(_group(connection))
    if sum(search.is_waiting for search in searches.values()) > 1:
        return 0
    # Another worker may have taken a search's place, and its news may be lost.
    return 1 if settings.REDIS_URL else None
