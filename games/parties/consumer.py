"""A party's socket. The sockets of one party in this process share one reading of it."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import ClassVar
from weakref import WeakValueDictionary

from django.db.models import Count

from ..codes import digest
from ..consumers import messages
from ..consumers.messages import Close
from ..consumers.waiting import WaitingConsumer
from ..models import Listener, Party, clock
from ..ordering.base import Gone, Unavailable
from ..ordering.database import in_database
from ..ordering.giving_way import after_moves
from . import members, state
from .board import Board
from .referee import advance, party_group

logger = logging.getLogger(__name__)

_VISIT_SECONDS = 30
_rendering = ThreadPoolExecutor(1, "rendering")  # Several would render the shared parts several times.


class OpenParty:
    board: Board

    def __init__(self, code: str) -> None:
        self.code, self.turn = code, asyncio.Lock()
        self.read_at = self.visited_at = -float(_VISIT_SECONDS)

    async def read(self) -> None:
        """Those who ask at about the same time share one reading. Raises Gone."""
        asked_at = time.monotonic()
        async with self.turn:
            if self.read_at < asked_at:
                began = time.monotonic()
                self.board, self.read_at = Board(await in_database(state.read, self.code)), began


_open: WeakValueDictionary[str, OpenParty] = WeakValueDictionary()


class PartyConsumer(WaitingConsumer):
    waiting: ClassVar[set["PartyConsumer"]] = set()
    _departed: ClassVar[set[str]] = set()
    shown: Board | None = None
    cards = ""  # the message that last gave the cards left

    async def enter(self, code: str) -> None:
        self.party, self.parts = _open.setdefault(code, OpenParty(code)), dict[str, str]()
        self._showing = asyncio.Lock()
        self.html = self.query.get("html", "") if self.language else ""  # The view, for htmx in place of JSON.
        if self.former:
            self.player = await self.in_turn(members.known_as, code, self.player, self.former)
        await self.join_group(party_group(code))
        await self.in_turn(members.arrive, code, self.player, self.process.id, self.connection)
        await self.party.read()
        self.waiting.add(self)
        await self.show()

    async def leave_group(self) -> None:
        self._departed.add(self.connection)
        await super().leave_group()

    @classmethod
    async def record_departures(cls) -> None:
        if departed := set(cls._departed):
            await in_database(members.depart, departed)
            cls._departed -= departed

    @classmethod
    async def refresh(cls, sockets: list["PartyConsumer"]) -> None:
        try:
            await sockets[0].party.read()
        except Gone:
            for socket in sockets:
                await socket.hang_up(Close.NO_TABLE)
        else:
            for socket in sockets:
                await socket.show()

    @classmethod
    async def refresh_all(cls) -> None:
        """Read again each party that has changed without a notice, as it does when someone comes or goes."""
        if parties := cls._by_party():
            marks, now = await in_database(_marks, [party.code for party in parties]), clock.now()
            stale = (
                each for party, each in parties.items() if any(one.is_stale(marks.get(party.code), now) for one in each)
            )
            await _each_apart([cls.refresh(sockets) for sockets in stale])

    def is_stale(self, mark: tuple[datetime, int] | None, now: datetime) -> bool:
        shown = self.shown and self.shown.state
        return not shown or mark != (shown.party.last_active, len(shown.listeners)) or (shown.changes_at or now) < now

    @classmethod
    async def advance_all(cls) -> None:
        await _each_apart([cls._advance(party, sockets) for party, sockets in cls._by_party().items()])

    async def show(self) -> None:
        async with self._showing:
            if self.party.board is not self.shown:
                await self._show(self.party.board)

    async def _show(self, board: Board) -> None:
        shown = self.player, self.language, self.html or "page", self.query.get("here", "")
        await after_moves()
        parts = await asyncio.wrap_future(_rendering.submit(board.parts, *shown)) if self.language else {}
        changed = {name: html for name, html in parts.items() if self.parts.get(name) != html}
        if not self.html:
            await self.tell(
                type="party", match=board.match_of(self.player) or None, finished=board.state.party.finished
            )
        if changed:
            await self.say(_as_swaps(changed) if self.html else _as_json(changed))
            self.cards = ""
        self.shown, self.parts = board, parts

    @classmethod
    async def _advance(cls, party: OpenParty, sockets: list["PartyConsumer"]) -> None:
        before = party.board.state
        # A notice on another page does not keep a party from expiring.
        looking = [each for each in sockets if each.html not in ("call", "follow")]
        if looking and time.monotonic() - party.visited_at > _VISIT_SECONDS:
            party.visited_at = time.monotonic()
            await in_database(members.note_visit, party.code, any(each.player == before.party.host for each in sockets))
        after, left = await advance(before)
        if after is not before:
            await cls.refresh(sockets)
        forms = {"": messages.encoded({"type": "cards", "left": left})}
        forms["page"] = forms["screen"] = party.board.cards_left(left)
        for socket in sockets:
            if socket.parts and (cards := forms.get(socket.html)) and socket.cards != cards:
                socket.cards = cards
                await socket.say(cards)

    @classmethod
    def _by_party(cls) -> dict[OpenParty, list["PartyConsumer"]]:
        parties = defaultdict(list)
        for socket in cls.waiting:
            parties[socket.party].append(socket)
        return parties


def _marks(codes: list[str]) -> dict[str, tuple[datetime, int]]:
    """What tells whether each party has changed: its last activity, and how many sockets it has."""
    counts = dict(Listener.objects.live().filter(party__in=codes).values_list("party").annotate(Count("id")))
    return {
        code: (at, counts.get(code, 0))
        for code, at in Party.objects.filter(code__in=codes).values_list("code", "last_active")
    }


def _as_swaps(parts: dict[str, str]) -> str:
    return "".join(
        html if name == "call" else f'<div id="party-{name}" hx-swap-oob="innerHTML">{html}</div>'
        for name, html in parts.items()
    )


def _as_json(parts: dict[str, str]) -> str:
    """A page of the last release has no form for the parts' buttons to post, so one goes with its head."""
    form = {"head": '<form id="post" method="post"><input type="hidden" name="csrfmiddlewaretoken"></form>'}
    named = {
        name: [digest(html)[:8], form.get(name, "") + html]
        for name, html in parts.items()
        if name not in ("tools", "code")
    }
    return messages.encoded({"type": "parts", "parts": named})


async def _each_apart(steps: list[Awaitable[None]]) -> None:
    """One party's fault or slowness touches no other."""
    for error in await asyncio.gather(*steps, return_exceptions=True):
        if isinstance(error, Exception) and not isinstance(error, Gone | Unavailable):
            logger.error("A party's step failed, and will be tried again", exc_info=error)
