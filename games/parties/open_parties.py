"""The parties that have a socket in this process. Each is read once for all of them, and kept moving by a job."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from typing import Any

from channels.layers import get_channel_layer

from ..consumers import presence
from ..consumers.jobs import job
from ..consumers.process import this_process
from ..consumers.waiting import notify
from ..models import Connection, clock
from ..ordering.base import Gone, Unavailable
from ..ordering.database import in_database
from . import members, state
from .board import Board, cards_left
from .referee import advance, call_off_matches, party_group

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 0.5  # between two looks at the running matches
_VISIT_SECONDS = 30


class OpenParty:
    def __init__(self, code: str) -> None:
        self.code = code
        self.board: Board | None = None
        self.cards = ""  # the cards left in the running matches, as HTML
        self.sockets = 0
        self.pages = 0  # those of its sockets that are not only a notice on another page
        self.visited_at = -inf
        self.called_off = ""  # the draw whose unfinished matches this process has ended
        self._turn = asyncio.Lock()
        self._read_at = -inf

    @property
    def cards_group(self) -> str:
        """Each process counts the cards for its own sockets."""
        return f"cards.{self.code}.{this_process().id}"

    async def read(self) -> Board:
        """Those who ask at about the same time share one reading. Raises Gone."""
        asked_at = time.monotonic()
        async with self._turn:
            if self.board is None or self._read_at < asked_at:
                began = time.monotonic()
                self.board = Board(await in_database(state.read, self.code))
                self._read_at = began
                keep_parties_moving.wake()
            return self.board


_open: dict[str, OpenParty] = {}


@contextmanager
def opened(code: str, as_page: bool) -> Iterator[OpenParty]:
    party = _open.setdefault(code, OpenParty(code))
    party.sockets += 1
    party.pages += as_page
    try:
        yield party
    finally:
        party.sockets -= 1
        party.pages -= as_page
        if not party.sockets:
            del _open[code]


@job(rest=0.2)
async def keep_parties_moving() -> float | None:
    return min(await asyncio.gather(*map(_tend_apart, list(_open.values()))), default=None)


async def _tend_apart(party: OpenParty) -> float:
    """One party's fault touches no other."""
    try:
        return await _tend(party)
    except Gone:
        await notify(party_group(party.code))
    except Unavailable:
        pass  # The health check logs an outage once.
    except Exception:
        logger.exception("A party's step failed, and will be tried again")
    return 2 * _LOOK_SECONDS


async def _tend(party: OpenParty) -> float:
    """Returns the seconds until it needs another look."""
    if party.board is None:
        return _VISIT_SECONDS
    before = party.board.state
    # A notice on another page does not keep a party from expiring.
    if party.pages and time.monotonic() - party.visited_at >= _VISIT_SECONDS:
        party.visited_at = time.monotonic()
        await in_database(members.note_visit, party.code, host=before.party.host in before.listeners)
    # The view that ended the party has done this too, unless a fault stopped it.
    if before.party.finished and party.called_off != before.party.draw:
        await call_off_matches(before)
        party.called_off = before.party.draw
    after, left = await advance(before)
    if (cards := cards_left(left)) != party.cards:
        party.cards = cards
        layer: Any = get_channel_layer()
        await layer.group_send(party.cards_group, {"type": "cards.changed"})
    now = clock.now()
    if after.changes_at and after.changes_at <= now:
        await notify(party_group(party.code))
    if after.running:
        return _LOOK_SECONDS
    waits = [(at - now).total_seconds() for at in (after.changes_at, after.next_step_at) if at]
    return min([_VISIT_SECONDS, *waits])


@presence.on_departure
def _note_departures(departed: list[Connection]) -> None:
    players = defaultdict(set)
    for row in departed:
        if row.party_id:
            players[row.party_id].add(row.player)
    for code, gone in players.items():
        members.note_departures(code, gone)


@presence.on_change
async def _tell_who_is_here(changed: list[Connection]) -> None:
    for code in {row.party_id for row in changed if row.party_id}:
        await notify(party_group(code))
