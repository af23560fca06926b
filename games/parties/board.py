"""A party's pages, as parts that are rendered once for all who see the same."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from ..models import Match, Member, Replay, Result
from ..models.parties import NAMELESS
from ..rooms import names
from . import pairing
from .members import FEWEST, MOST, can_be_restored, gives_name
from .outlook import Offer, Outlook, outlook_of
from .pairing import Standing
from .referee import CardsLeft
from .state import State

Parts = dict[str, str]  # HTML, by the id of the element that holds it
Context = dict[str, Any]


@dataclass(frozen=True)
class Row:
    """One person in the list of people."""

    member: Member
    standing: Standing
    away: bool
    on_podium: bool
    replays: list[tuple[int, str]]  # each stage's number and address


@dataclass(frozen=True)
class ShownMatch:
    room: str | None
    members: list[Member]
    result: Result | None
    live: bool

    @property
    def loser(self) -> Member | None:
        return self.members[1 - self.result.winner] if self.result else None

    @property
    def address(self) -> str:
        """Where to watch it, or its replay."""
        if self.live:
            return reverse("room", args=[self.room]) + "?watch=1"
        return reverse("replay", args=[self.result.replay]) if self.result and self.result.replay else ""


class Board:
    def __init__(self, state: State) -> None:
        self.state = state
        self._rendered: dict[Hashable, str] = {}

    def page(self, player: str, language: str, own_name: str = "", stay: str = "") -> Parts:
        """`own_name` fills the field for joining. `stay` is the room of a match that the page only offers."""
        outlook = outlook_of(self.state, player)
        sees, hosts = outlook.sees_names, outlook.hosts

        def shared(template: str, context: Callable[[], Context] = dict, *alike: Hashable) -> str:
            return self._shared(template, language, lambda: {"sees_names": sees, **context()}, sees, *alike)

        tools = {"hosts": hosts, "may_start": outlook.may_start, "offers": outlook.offers}
        return {
            "party-head": shared("head"),
            "party-you": self._render("you", language, {"outlook": outlook, "follows": outlook.room != stay}),
            "party-join": self._render("join_form", language, self._joining(outlook, player, language, own_name)),
            "party-name": self._render("name_form", language, {"outlook": outlook}),
            "party-claim": self._render("claim_form", language, {"outlook": outlook}),
            "party-requests": shared("requests", lambda: {"claims": self._claims}) if hosts else "",
            "party-controls": shared("controls", lambda: tools, *tools.values()),
            "party-tools": shared("tools", lambda: tools, *tools.values()),
            "party-stage": shared("stages", lambda: self._current_stage) if sees else "",
            "party-people": shared("people", lambda: self._people(hosts), hosts),
            "party-earlier": shared("stages", lambda: self._earlier_stages, "earlier") if sees else "",
            "party-code": shared("code"),
        }

    def call_to_match(self, player: str, language: str) -> Parts:
        """The one part of the page that someone needs who is being taken to their match."""
        context = {"outlook": outlook_of(self.state, player), "follows": True}
        return {"party-you": self._render("you", language, context)}

    def screen(self, language: str) -> Parts:
        return {"party-screen": self._shared("screen_part", language, lambda: self._current_stage | self._people())}

    def notice(self, player: str, language: str, view: str, room: str = "") -> str:
        """For another page of the site, which is that of `room` if it names one."""
        outlook, party = outlook_of(self.state, player), self.state.party
        context = {
            "room": outlook.room if outlook.room != room else "",
            "follows": view == "follow",
            "waits": outlook.is_member and not party.finished and (view != "match" or bool(outlook.room)),
        }
        return self._shared("call", language, lambda: context, *context.values())

    def names_at_table(self, player: str, seats: tuple[int | None, int | None]) -> str:
        """`seats` has the members of a match."""
        members = [self.state.members.get(each or 0) for each in seats]
        shown = [member.shown_name if member else NAMELESS for member in members]
        if not outlook_of(self.state, player).sees_names:
            shown = ["", ""]
        return format_html('<div id="names"><i>{}</i><i>{}</i></div>', *shown)

    def _render(self, template: str, language: str, context: Context) -> str:
        common = {"party": self.state.party, "state": self.state, "fewest": FEWEST, "most": MOST}
        with translation.override(language):
            html = render_to_string(f"games/party/{template}.html", common | context)
        return _without_indentation(html)

    def _shared(self, template: str, language: str, context: Callable[[], Context], *alike: Hashable) -> str:
        """Everyone for whom `alike` is the same is sent the same."""
        key = (template, language, *alike)
        if key not in self._rendered:
            self._rendered[key] = self._render(template, language, context())
        return self._rendered[key]

    def _joining(self, outlook: Outlook, player: str, language: str, own_name: str) -> Context:
        if Offer.JOIN not in outlook.offers:
            return {}
        name_is_given = gives_name(self.state.party, outlook.me)
        # After someone has left, the form is for the next person at that computer.
        if name_is_given or outlook.me or not own_name:
            with translation.override(language):
                own_name = names.offered(player, (member.name for member in self.state.members.values()))
        return {"outlook": outlook, "name": own_name, "longest": names.LONGEST, "name_is_given": name_is_given}

    def _people(self, hosts: bool = False) -> Context:
        context: Context = {"rows": self._rows, "hosts": hosts}
        if hosts:
            party, listed = self.state.party, {row.member.id for row in self._rows}
            out = [member for member in self.state.members.values() if member.removed and member.name]
            expelled = [member for member in out if member.expelled_at and can_be_restored(party, member)]
            context["expelled"] = sorted(expelled, key=lambda member: member.expelled_at or self.state.now)[::-1]
            context["unplaced"] = [
                each for each in self.state.members.values() if not (each.removed or each.id in listed)
            ]
            context["departed"] = [member for member in out if not member.expelled_at and member.id not in listed]
        return context

    @property
    def _claims(self) -> list[Context]:
        return [
            {"id": claim.id, "member": self.state.members[claim.member_id or 0]}
            for claim in self.state.claims_to_decide
        ]

    @cached_property
    def _rows(self) -> list[Row]:
        state, finished = self.state, self.state.party.finished
        replays: dict[int | None, list[tuple[int, str]]] = defaultdict(list)
        for match in state.matches if finished else []:
            if (result := state.results.get(match.id)) and result.replay:
                for seat, member in enumerate((match.first_id, match.second_id)):
                    replays[member].append((match.stage, Replay(id=result.replay).url_from(seat)))
        podium = pairing.podium(state.places) if finished else []
        return [
            Row(
                member=state.members[standing.member],
                standing=standing,
                away=standing.member not in state.here and not finished,
                on_podium=standing in podium,
                replays=replays[standing.member],
            )
            for standing in state.places
        ]

    @property
    def _current_stage(self) -> Context:
        party = self.state.party
        return {"stages": self._stages([party.stage] if party.stage else []), "titled": party.finished}

    @property
    def _earlier_stages(self) -> Context:
        return {"stages": self._stages(list(range(self.state.party.stage - 1, 0, -1))), "titled": True}

    def _stages(self, stages: list[int]) -> list[tuple[int, list[ShownMatch]]]:
        """The matches of the unbeaten were made first, and so come first."""
        return [(stage, [self._shown(each) for each in self.state.matches if each.stage == stage]) for stage in stages]

    def _shown(self, match: Match) -> ShownMatch:
        return ShownMatch(
            room=match.room_id,
            members=[self.state.members[each] for each in (match.first_id, match.second_id) if each],
            result=self.state.results.get(match.id),
            live=match.room_id is not None and match in self.state.running,
        )


def as_swaps(parts: Parts) -> str:
    return "".join(f'<div id="{id_}" hx-swap-oob="innerHTML">{html}</div>' for id_, html in parts.items())


def cards_left(left: CardsLeft) -> str:
    counts = ((room, seat, 20 - count, count) for room, pair in left.items() for seat, count in enumerate(pair))
    return format_html_join(
        "", '<b id="left-{}-{}"><progress max="20" value="{}" aria-hidden="true"></progress>{}</b>', counts
    )


def _without_indentation(html: str) -> str:
    """In a list of 64 people it would be most of what is sent."""
    lines = (line.strip() for line in html.split("\n"))
    return mark_safe("\n".join(filter(None, lines)))
