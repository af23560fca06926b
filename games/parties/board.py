"""A party's page, as parts that are rendered once for all who see the same, and sent only when they change."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html_join

from ..models import Match, Replay
from . import pairing
from .members import FEWEST, MOST
from .stages import State


class Board:
    def __init__(self, state: State) -> None:
        self.state = state
        self._rendered: dict[tuple[object, ...], str] = {}

    def match_of(self, browser: str) -> str:
        """The path of the match that this browser should be playing now."""
        me = self.state.member_of(browser)
        mine = (
            each for each in self.state.running if me and not me.removed and me.id in (each.first_id, each.second_id)
        )
        return next((reverse("room", args=[match.room]) for match in mine), "")

    def parts(self, browser: str, language: str) -> dict[str, str]:
        party, me = self.state.party, self.state.member_of(browser)
        host, starter = browser == party.host, self.state.may_start(browser)
        stages = sorted({match.stage for match in self.state.matches}, reverse=True)

        def part(name: str, context: Callable[[], dict[str, Any]], *key: object) -> str:
            if (key := (name, language, *key)) not in self._rendered:
                shared = {"party": party, "fewest": FEWEST, "most": MOST}
                self._rendered[key] = render_to_string(f"games/party/{name}.html", shared | context())
            return self._rendered[key]

        with translation.override(language):
            return {
                "head": part("head", lambda: {"champion": self._places[0] if party.finished else None}),
                "you": part("you", lambda: self._you(browser), me and me.id),
                "controls": part(
                    "controls", lambda: {"host": host, "starter": starter, "count": self._count}, host, starter
                ),
                "stage": part(
                    "stages", lambda: {"stages": self._stages(stages[:1]), "open": not party.finished}, "now"
                ),
                "people": part("people", lambda: {"places": self._places, "host": host, "count": self._count}, host),
                "earlier": part("stages", lambda: {"stages": self._stages(stages[1:])}, "earlier"),
            }

    def call(self, browser: str, language: str) -> dict[str, str]:
        """The notice that takes a member from any other page to their match."""
        with translation.override(language):
            return {"call": render_to_string("games/party/call.html", {"match": self.match_of(browser)})}

    def cards_left(self, left: dict[str, list[int]]) -> str:
        counts = ((room, seat, count) for room, pair in left.items() for seat, count in enumerate(pair))
        return format_html_join("", '<b id="left-{}-{}">{}</b>', counts)

    @cached_property
    def _count(self) -> int:
        return sum(not member.removed for member in self.state.members.values())

    @cached_property
    def _places(self) -> list[dict[str, Any]]:
        state, standings = self.state, self.state.standings
        order = pairing.ranked(standings) if state.party.stage else sorted(standings, key=lambda each: each.member)
        replays: dict[int | None, list[tuple[int, str]]] = {}
        for match in state.matches if state.party.finished else ():
            if (result := state.results.get(match.id)) and result.replay:
                for seat, member in enumerate((match.first_id, match.second_id)):
                    replays.setdefault(member, []).append((match.stage, Replay(result.replay).url_from(seat)))
        return [
            {"member": state.members[each.member], "standing": each, "replays": replays.get(each.member)}
            for each in order
        ]

    def _you(self, browser: str) -> dict[str, Any]:
        me, party = self.state.member_of(browser), self.state.party
        if me is None:
            return {"full": self._count >= MOST}
        now = (
            each
            for each in self.state.matches
            if each.stage == party.stage and me.id in (each.first_id, each.second_id)
        )
        match = next(now, None)
        result = match and self.state.results.get(match.id)
        return {
            "me": me,
            "place": next((n for n, each in enumerate(self._places, 1) if each["member"] == me), None),
            "go": self.match_of(browser),
            "resting": match and not match.room,
            "result": result,
            "won": match and result and me.id == (match.first_id, match.second_id)[result.winner],
        }

    def _stages(self, stages: list[int]) -> list[tuple[int, list[dict[str, Any]]]]:
        return [(stage, [self._shown(each) for each in self.state.matches if each.stage == stage]) for stage in stages]

    def _shown(self, match: Match) -> dict[str, Any]:
        members = [self.state.members[each] for each in (match.first_id, match.second_id) if each]
        return {"room": match.room, "members": members, "result": self.state.results.get(match.id)}
