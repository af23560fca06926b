"""A party as it is read from its rows, and all that follows from them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings

from ..codes import digest
from ..models import Connection, Listener, Match, Member, Party, Result, clock
from ..ordering.base import Gone
from . import pairing
from .pairing import Standing

GRACE = timedelta(seconds=6)  # for a reload or a locked phone
HOST_GONE = timedelta(minutes=1)


@dataclass
class State:
    party: Party
    members: dict[int, Member]
    matches: list[Match]
    results: dict[int, Result]  # by match
    listeners: list[str]  # the browser of each open socket on the party
    at_tables: set[int]  # members with a socket on their match of this stage
    now: datetime

    @cached_property
    def running(self) -> list[Match]:
        return [match for match in self.matches if match.second_id and match.id not in self.results]

    @cached_property
    def here(self) -> set[int]:
        lately = {each.id for each in self.members.values() if each.seen_at and each.seen_at + GRACE > self.now}
        listening = {each.id for each in self.members.values() if each.player in self.listeners}
        return {each for each in lately | listening | self.at_tables if not self.members[each].removed}

    @property
    def count(self) -> int:
        return sum(not member.removed for member in self.members.values())

    @property
    def host_gone(self) -> bool:
        return self.party.host not in self.listeners and self.party.host_seen_at + HOST_GONE <= self.now

    @cached_property
    def changes_at(self) -> datetime | None:
        """When time alone will next change who counts as here."""
        ends = [
            each.seen_at + GRACE for each in self.members.values() if each.seen_at and each.player not in self.listeners
        ]
        return min((end for end in (*ends, self.party.host_seen_at + HOST_GONE) if end > self.now), default=None)

    @property
    def is_over(self) -> bool:
        return self.party.stage > 0 and pairing.is_over(self.standings, self.party.stage)

    @property
    def next_step_at(self) -> datetime | None:
        """Once a stage is over, after a breath in which to see how it ended."""
        party = self.party
        if self.running or party.finished or not (party.stage or party.waiting):
            return None
        if self.is_over:
            return self.now
        if party.waiting:
            return party.resumes_at or (self.now if len(self.here) > 1 else None)
        last = max((result.at for result in self.results.values()), default=party.last_active)
        return self.now if last > self.now else last + breath()

    @property
    def is_due(self) -> bool:
        return (due := self.next_step_at) is not None and due <= clock.now()

    @cached_property
    def standings(self) -> list[Standing]:
        """Nothing that happens after the end changes them."""
        stages = {
            each: {match.stage for match in self.matches if each in (match.first_id, match.second_id)}
            for each in self.members
        }
        counted = [
            each for each in self.members.values() if stages[each.id] or not (each.removed or self.party.finished)
        ]
        drawn = sorted(counted, key=lambda member: digest(f"{self.party.draw} {member.id}"))
        standings = {each.id: Standing(each.id, each.late, each.removed and not each.keeps_place) for each in drawn}
        for stage in range(1, self.party.stage + 1):
            for each in standings.values():
                each.missed += stage not in stages[each.member]
            for match in (match for match in self.matches if match.stage == stage):
                _count(match, self.results.get(match.id), standings)
        return list(standings.values())

    def member_of(self, player: str) -> Member | None:
        return next((member for member in self.members.values() if member.player == player), None)

    def may_start(self, player: str) -> bool:
        """The host may, and so may any member once the host has gone."""
        member = self.member_of(player)
        return player == self.party.host or bool(member and not member.removed and self.host_gone)


def breath() -> timedelta:
    return timedelta(milliseconds=settings.SPEED_PATIENCE_MS / 7)


def read(code: str, locked: Party | None = None) -> State:
    """Raises Gone. Later rows are read first, so that whatever they name is there."""
    party = locked or Party.objects.filter(code=code).first()
    if party is None:
        raise Gone
    listeners = list(Listener.objects.live().filter(party=code).values_list("player", flat=True))
    results = {result.match_id: result for result in Result.objects.filter(match__party=party)}
    matches = list(party.matches.order_by("id"))
    members = {member.id: member for member in party.members.order_by("id")}
    pairs = {
        each.room_id: (each.first_id, each.second_id or 0)
        for each in matches
        if each.stage == party.stage and each.room_id
    }
    seated = Connection.objects.live().filter(table__in=list(pairs), seat__isnull=False).values_list("table", "seat")
    at_tables = {pairs[room][seat or 0] for room, seat in seated}
    return State(party, members, matches, results, listeners, at_tables, clock.now())


def _count(match: Match, result: Result | None, standings: dict[int, Standing]) -> None:
    first = standings[match.first_id]
    if match.second_id is None:
        first.sat_out, first.lasted = first.sat_out + 1, first.lasted + first.unbeaten
    elif result:
        pair = first, standings[match.second_id]
        winner, loser = pair[result.winner], pair[1 - result.winner]
        winner.wins += 1
        winner.played_wins += result.played and result.how != "lot"
        winner.lasted += winner.unbeaten
        winner.margin += result.margin
        loser.losses += 1
        loser.margin -= result.margin
        winner.met.add(loser.member)
        loser.met.add(winner.member)
