"""A party that is open in this process: it watches the running matches, takes the next step, and tells its pages."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from functools import cache

from django.conf import settings

from ..codes import digest
from ..consumers import messages
from ..consumers.connection import Link
from ..consumers.messages import Close
from ..consumers.open_table import LiveTable
from ..consumers.open_tables import Hall
from ..consumers.seating import terms_of
from ..engine.commands import Forfeit, Join
from ..engine.position import BOTH, Seat
from ..engine.table import Mode, Phase
from ..models import Match, Result, clock
from ..ordering.base import Gone, Unavailable
from ..ordering.database import in_database
from ..rooms.consumers import Queue, WaitingSocket
from . import stages
from .board import Board

logger = logging.getLogger(__name__)

_COUNT_SECONDS = 0.5
_VISIT_SECONDS = 30


class _Umpire:
    """Sits at a match as a watcher, which keeps its clocks running when both players have gone."""

    seat: Seat | None = None
    join, link = Join("", ""), Link()

    def __init__(self, hall: Hall, room: str, ended: Callable[[], None]) -> None:
        self._ended, self._holding = ended, ExitStack()
        self.live = self._holding.enter_context(hall.open(room, Mode.ONLINE, terms=terms_of(strangers=True)))

    async def show(self, live: LiveTable, ack: str | None) -> None:
        if live.table.phase is Phase.FINISHED:
            self._ended()

    async def signal(self, text: str, about: Seat | None) -> None:
        pass

    async def hang_up(self, code: Close) -> None:
        self._ended()

    async def leave(self) -> None:
        with self._holding:
            await self.live.leave(self, "left")


class LiveParty:
    def __init__(self, hall: Hall, code: str, stir: Callable[[], None] = lambda: None) -> None:
        self.hall, self.code, self._stir = hall, code, stir
        self.board: Board | None = None
        self.visited_at = -float(_VISIT_SECONDS)
        self._umpires: dict[str, _Umpire] = {}

    async def catch_up(self) -> Board:
        """Raises Gone."""
        state = await in_database(stages.read, self.code)
        while True:
            await self.stop_watching(but={match.room for match in state.running})
            results = [result for match in state.running if (result := await self._result(state, match))]
            due = state.next_step_at
            if not results and (due is None or due > clock.now()):
                break
            state = await in_database(stages.step, self.code, results)
            self.hall.publish(f"party {self.code}")
        if due:
            self.hall.loop.call_later((due - clock.now()).total_seconds(), self._stir)
        board = Board(state)
        if self.board and self.board.version == board.version:
            self.board.state = state
        else:
            self.board = board
        return self.board

    def cards_left(self) -> dict[str, list[int]]:
        watched = {room: each.live for room, each in self._umpires.items() if each.live.seq >= 0}
        return {room: [live.table.position.cards_left(seat) for seat in BOTH] for room, live in watched.items()}

    async def stop_watching(self, but: Collection[str] = ()) -> None:
        for room in [room for room in self._umpires if room not in but]:
            await self._umpires.pop(room).leave()

    async def _result(self, state: stages.State, match: Match) -> Result | None:
        if match.room not in self._umpires:
            self._umpires[match.room] = _Umpire(self.hall, match.room, self._stir)
        umpire = self._umpires[match.room]
        try:
            if umpire not in umpire.live.sockets:
                await umpire.live.watch(umpire)
            for seat in stages.removed_seats(state, match)[:1]:
                await umpire.live.submit(BOTH[seat], Forfeit())
        except Gone:
            return stages.result_of(state, match, None)
        return stages.result_of(state, match, umpire.live.table)


class PartyConsumer(WaitingSocket):
    async def visit(self, code: str) -> None:
        self.code, self.parts = code, dict[str, str]()
        language = self.query.get("language", "")
        self.language = language if language in dict(settings.LANGUAGES) else ""  # without one, it gets no page
        self.counts = ""
        with self.counted():
            await _parties(self.hall).hold(f"party {code}", self)

    async def show_parts(self, parts: dict[str, str]) -> None:
        # Stripping also makes a plain string of Django's safe one, which msgspec does not encode.
        changed = {key: [digest(html)[:8], html.strip()] for key, html in parts.items() if self.parts.get(key) != html}
        if changed:
            self.counts = ""
            await self.say(messages.encoded({"type": "parts", "parts": changed}))
        self.parts = parts


class _Parties(Queue):
    rest_seconds = 0.2
    heal_seconds = 4.0

    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        self.open: dict[str, LiveParty] = {}
        self._turn = asyncio.Lock()
        hall.every(_COUNT_SECONDS, self._count)

    async def look(self, sockets: Collection[WaitingSocket]) -> None:
        by_party = defaultdict(list)
        for socket in sockets:
            assert isinstance(socket, PartyConsumer)
            by_party[socket.code].append(socket)
        for code, pages in by_party.items():
            try:
                async with self._turn:
                    await self._look_at(code, pages)
            except Gone:
                for page in pages:
                    await page.hang_up(Close.NO_TABLE)
            except Unavailable:
                continue
            except Exception:
                logger.exception("A party's step failed, and will be tried again")

    async def _look_at(self, code: str, pages: list[PartyConsumer]) -> None:
        if code not in self.open:
            self.open[code] = LiveParty(self.hall, code, lambda: self.stir([f"party {code}"]))
        party = self.open[code]
        board = await party.catch_up()
        if time.monotonic() - party.visited_at > _VISIT_SECONDS:
            party.visited_at = time.monotonic()
            await in_database(stages.note_visit, code, any(page.browser == board.state.party.host for page in pages))
        for page in pages:
            await page.tell(
                type="party", match=board.match_of(page.browser) or None, finished=board.state.party.finished
            )
        shown = [page for page in pages if page.language]
        rendered = await asyncio.to_thread(lambda: [board.parts(page.browser, page.language) for page in shown])
        for page, parts in zip(shown, rendered, strict=True):
            await page.show_parts(parts)

    async def _count(self) -> None:
        for code, party in list(self.open.items()):
            if not (pages := self.sockets.get(f"party {code}")):
                async with self._turn:
                    await self.open.pop(code).stop_watching()
                continue
            counts = messages.encoded({"type": "cards", "left": party.cards_left()})
            for page in list(pages):
                if isinstance(page, PartyConsumer) and page.parts and page.counts != counts:
                    page.counts = counts
                    await page.say(counts)


_parties = cache(_Parties)


async def settle(hall: Hall, code: str) -> None:
    """For a page that is loaded while nobody here has the party open."""
    if code not in _parties(hall).open:
        party = LiveParty(hall, code)
        try:
            with suppress(Gone, Unavailable):
                await party.catch_up()
        finally:
            await party.stop_watching()
