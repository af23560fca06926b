"""A party's pages, as parts that are rendered once for all who see the same."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html_join

from ..models import Match, Member, Replay
from ..models.parties import NAMELESS
from ..rooms import names
from . import pairing
from .members import FEWEST, MOST
from .state import State


class Board:
    def __init__(self, state: State) -> None:
        self.state = state
        self._rendered: dict[tuple[object, ...], str] = {}

    def match_of(self, player: str) -> str:
        """The path of the match that this browser should be playing now."""
        me = self.state.member_of(player)
        running = self.state.running if me and not (me.removed or self.state.party.finished) else ()
        return next(
            (
                reverse("room", args=[each.room_id])
                for each in running
                if me and me.id in (each.first_id, each.second_id)
            ),
            "",
        )

    def parts(self, player: str, language: str, view: str = "page", here: str = "") -> dict[str, str]:
        """`view` is the party's `page`, its big `screen`, or a notice on another page, which may `follow` or `call`."""
        party, me = self.state.party, self.state.member_of(player)
        host, starter = player == party.host, self.state.may_start(player)
        stages = sorted({match.stage for match in self.state.matches}, reverse=True)

        def part(name: str, context: Callable[[], dict[str, Any]], *key: object) -> str:
            if (key := (name, language, *key)) not in self._rendered:
                shared = {"party": party, "state": self.state, "fewest": FEWEST, "most": MOST}
                with translation.override(language):
                    self._rendered[key] = render_to_string(f"games/party/{name}.html", shared | context())
            return self._rendered[key]

        if view == "screen":
            return {"screen": part("screen_part", lambda: {"stages": self._stages(stages[:1]), **self._people(False)})}
        if view != "page":
            match = self.match_of(player)
            call = {
                "match": match if match != here else "",
                "follow": view == "follow",
                "member": me and not me.removed,
            }
            return {"call": part("call", lambda: call, *call.values())}
        return (
            {
                "head": part("head", lambda: {"champion": self._champion}),
                "you": part("you", lambda: self._you(player), player),
                "controls": part(
                    "controls", lambda: {"host": host, "starter": starter, "claims": self._claims}, host, starter
                ),
                "stage": part(
                    "stages", lambda: {"stages": self._stages(stages[:1]), "open": not party.finished}, "now"
                ),
                "people": part("people", lambda: self._people(host), host),
                "earlier": part("stages", lambda: {"stages": self._stages(stages[1:])}, "earlier"),
            }
            | ({"tools": part("tools", dict)} if host else {})
            | {"code": part("code", dict)}
        )

    def cards_left(self, left: dict[str, list[int]]) -> str:
        counts = ((room, seat, 20 - count, count) for room, pair in left.items() for seat, count in enumerate(pair))
        return format_html_join(
            "", '<b id="left-{}-{}"><progress max="20" value="{}" aria-hidden="true"></progress>{}</b>', counts
        )

    @cached_property
    def _champion(self) -> Member | None:
        best = pairing.champion(self.state.standings) if self.state.party.finished else None
        return self.state.members[best.member] if best else None

    @cached_property
    def _claims(self) -> list[Member]:
        return [member for member in self.state.members.values() if member.claimed_by and not member.removed]

    @cached_property
    def _places(self) -> list[dict[str, Any]]:
        state, standings = self.state, [each for each in self.state.standings if not each.removed]
        if not state.party.stage:
            order = sorted(standings, key=lambda each: each.member)
        else:
            order = (pairing.final_order if state.party.finished else pairing.ranked)(standings)
        replays: dict[int | None, list[tuple[int, str]]] = {}
        for match in state.matches if state.party.finished else ():
            if (result := state.results.get(match.id)) and result.replay:
                for seat, member in enumerate((match.first_id, match.second_id)):
                    replays.setdefault(member, []).append((match.stage, Replay(result.replay).url_from(seat)))
        return [
            {
                "member": state.members[each.member],
                "standing": each,
                "replays": replays.get(each.member),
                "here": each.member in state.here,
            }
            for each in order
        ]

    def _people(self, host: bool) -> dict[str, Any]:
        removed = [
            each for each in self.state.members.values() if each.removed and not each.left and each.name != NAMELESS
        ]
        undoable = [each for each in removed if each.keeps_place or not self.state.party.finished]
        return {"places": self._places, "host": host, "removed": undoable * host, "champion": self._champion}

    def _you(self, player: str) -> dict[str, Any]:
        state, me = self.state, self.state.member_of(player)
        away = [
            each for each in state.members.values() if not each.removed and each.id not in state.here and each != me
        ]
        # Someone who joined again before asking has their own name with a number after it.
        claimable = [each for each in away if me is None or names.is_numbered(me.name, each.name)]
        context = {
            "claimable": claimable,
            "claimed": next((each for each in self._claims if each.claimed_by == player), None),
        }
        if me is None:
            return context
        now = (
            each
            for each in state.matches
            if each.stage == state.party.stage and me.id in (each.first_id, each.second_id)
        )
        match = next(now, None)
        result = match and state.results.get(match.id)
        return context | {
            "me": me,
            "place": next((n for n, each in enumerate(self._places, 1) if each["member"] == me), None),
            "go": self.match_of(player),
            "resting": match and not match.second_id,
            "result": result,
            "won": match and result and me.id == (match.first_id, match.second_id)[result.winner],
        }

    def _stages(self, stages: list[int]) -> list[tuple[int, list[dict[str, Any]]]]:
        """The matches of the unbeaten were made first, and so come first."""
        return [(stage, [self._shown(each) for each in self.state.matches if each.stage == stage]) for stage in stages]

    def _shown(self, match: Match) -> dict[str, Any]:
        members = [self.state.members[each] for each in (match.first_id, match.second_id) if each]
        result = self.state.results.get(match.id)
        live = match.room_id and not (result or self.state.party.finished)
        return {
            "room": match.room_id,
            "members": members,
            "result": result,
            "live": live,
            "loser": result and members[1 - result.winner],
        }
