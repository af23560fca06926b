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
_read_search: Batches[str, strangers.Search] = Batches(strangers.read_searches)
_unpaired: set[str] = set()  # this process's connections that are still looking


class StrangerConsumer(WaitingConsumer):
    async def enter(self) -> None:
        group = strangers.search_group(self.player)
        await self.join_group(group)
        if settings.SPEED_RATE_LIMITS and not await _may_search((self.player, self.address)):
            raise OverLimit
        self.arrive(Connection.Kind.SEARCH)
        await self.process.presence.written()
        _unpaired.add(self.connection)
        await self.tell(type="waiting")
        await notify(group)  # It may hold an older socket, which has now lost its place.
        pair_searches.wake()

    async def news(self, event: dict[str, Any]) -> None:
        if self.connection not in _unpaired:
            return
        search = await _read_search(self.connection)
        if search.room:
            _unpaired.discard(self.connection)
            await self.tell(type="paired", room=reverse("room", args=[search.room]))
        elif search.superseded:
            _unpaired.discard(self.connection)
            await self.hang_up(Close.SUPERSEDED)

    async def change_player(self, player: str) -> None:
        await super().change_player(player)
        self.process.news_was_lost()  # The player may now have two searches, of which one must give way.

    async def leave(self) -> None:
        if self.connection in _unpaired:
            _unpaired.remove(self.connection)
            DailyCount.note("alone")
            await self.process.presence.written()  # At once, so that no worker pairs someone who has gone.


@job(rest=0.1)
async def pair_searches() -> float | None:
    process = this_process()
    if not _unpaired:
        return None
    await process.presence.written()
    while paired := await in_database(strangers.pair_waiting, process.ordering.now()):
        process.tables.clocks.wake(after=settings.SPEED_PATIENCE_MS / 1000)
        for player in paired:
            await notify(strangers.search_group(player))
    # Two workers that look at the same moment can each hold one of a pair, and so neither pairs them.
    return 1 if settings.REDIS_URL else None
