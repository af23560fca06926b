"""A party's socket. A program is told its match as JSON, and a page is sent the parts of itself that have changed."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from secrets import compare_digest
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from ..codes import find_code
from ..consumers.messages import Close
from ..consumers.waiting import WaitingConsumer
from ..models import Connection, Party, match_in
from ..ordering.base import Gone
from ..rooms import names
from .board import Board, Parts, as_swaps
from .open_parties import opened
from .outlook import outlook_of
from .referee import party_group

_NOTICES = ("follow", "call", "match")
_rendering = ThreadPoolExecutor(1, "rendering")  # Several would render the shared parts several times.


class Arrival(NamedTuple):
    """What a socket reads once."""

    party: Party
    own_name: str
    seats: tuple[int | None, int | None] | None  # the members of the match whose page this is


class PartyConsumer(WaitingConsumer):
    """`?html=` names the view: the party's `page`, its big `screen`, or a notice on another page.

    `follow` goes to each match by itself. `call` offers the match, and meanwhile the way back to the party. `match`
    offers only the match, for a page that belongs to another party.
    """

    view = ""
    code = ""
    sees_cards = False
    sent_cards = ""

    async def enter(self, code: str) -> None:
        self.code, self.room = code, find_code(self.query.get("room", "")) or ""
        self.view = self.query.get("html", "") if self.language else ""
        self.sent: Parts = {}
        self.stay = ExitStack()
        if self.language and not self.view and "again" in self.query:
            raise Gone  # A page that expects its parts as JSON reloads at this, and so finds the new release.
        await self.join_group(party_group(code))
        self.arrival = await self.in_turn(self._read_arrival)
        self.party = self.stay.enter_context(opened(code, as_page=self.view not in _NOTICES))
        if self.view in ("page", "screen"):
            await self.join_group(self.party.cards_group)
        party = self.arrival.party
        # A big screen that is not the host's keeps the short code alive in its own right.
        if self.view == "screen" and self.player != party.host:
            self.player = party.screen_key
        self.arrive(Connection.Kind.PARTY, party=code)
        # Whoever has had a message counts as here, even for a Start that comes at once.
        await self.process.presence.written()
        await self.news()

    async def leave(self) -> None:
        self.stay.close()

    async def news(self, event: dict[str, Any] | None = None) -> None:
        board = await self.party.read()
        if not self.view:
            room = outlook_of(board.state, self.player).room
            match = reverse("room", args=[room]) if room else None
            await self.tell(type="party", match=match, finished=board.state.party.finished)
            return
        parts = await asyncio.wrap_future(_rendering.submit(self._parts, board))
        changed = {id_: html for id_, html in parts.items() if self.sent.get(id_) != html}
        self.sent |= changed
        if changed:
            await self.say(as_swaps(changed) if self.view in ("page", "screen") else "".join(changed.values()))
        if changed.keys() & {"party-stage", "party-screen"}:
            self.sent_cards = ""
        await self.cards_changed()

    async def cards_changed(self, event: dict[str, Any] | None = None) -> None:
        if self.sees_cards and self.party.cards != self.sent_cards:
            self.sent_cards = self.party.cards
            await self.say(self.sent_cards)

    async def hang_up(self, code: Close) -> None:
        if code is Close.NO_TABLE and self.view:
            context = {"view": self.view, "code": self.code, "at_match": bool(self.room)}
            with translation.override(self.language):
                farewell = render_to_string("games/party/gone.html", context)
            await self.say(farewell)
        await super().hang_up(code)

    def _read_arrival(self) -> Arrival:
        party = Party.objects.filter(code=self.code).first()
        if party is None:
            raise Gone
        has_key = compare_digest(self.query.get("key", "").encode(), party.screen_key.encode())
        if self.view == "screen" and not (has_key or self.player == party.host):
            raise Gone
        match = match_in(self.room)
        return Arrival(
            party=party,
            own_name=names.of_players([self.player]).get(self.player, "") if self.view == "page" else "",
            seats=(match.first_id, match.second_id) if match and match.party_id == party.code else None,
        )

    def _parts(self, board: Board) -> Parts:
        player, language = self.player, self.language
        if self.view == "screen":
            self.sees_cards = True
            return board.screen(language)
        if self.view == "page":
            outlook = outlook_of(board.state, player)
            # A page that is on its way to a match needs nothing else, and a whole party sets off at once.
            stay = self.query.get("stay", "")
            follows = outlook.room not in ("", stay)
            self.sees_cards = outlook.sees_names and not follows
            if follows:
                return board.call_to_match(player, language)
            return board.page(player, language, self.arrival.own_name, stay)
        parts = {"party-call": board.notice(player, language, self.view, self.room)}
        if self.arrival.seats:
            parts["names"] = board.names_at_table(player, self.arrival.seats)
        return parts
