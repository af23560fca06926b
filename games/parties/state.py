"""A party as it is read from its rows, and all that follows from them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings

from ..codes import digest
from ..models import Connection, Match, Member, Party, Result, clock
from ..models.parties import Claim
from ..ordering.base import Gone
from . import pairing
from .pairing import Standing

GRACE = timedelta(seconds=6)  # for a reload or a locked phone
HOST_GONE = timedelta(minutes=1)
CLAIM_LASTS = timedelta(minutes=10)


@dataclass
class State:
    party: Party
    members: dict[int, Member]
    matches: list[Match]
    results: dict[int, Result]  # by match
    claims: list[Claim]  # the oldest first
    listeners: set[str]  # the players who have a socket on the party
    at_tables: set[int]  # members with a socket on their match of this stage
    now: datetime

    @cached_property
    def unsettled(self) -> list[Match]:
        """The matches that have no result. Once the party has ended, they never get one."""
        return [match for match in self.matches if match.second_id and match.id not in self.results]

    @property
    def running(self) -> list[Match]:
        return [] if self.party.finished else self.unsettled

    @cached_property
    def here(self) -> set[int]:
        return {member.id for member in self.members.values() if not member.removed and self._is_here(member)}

    @cached_property
    def count(self) -> int:
        return sum(not member.removed for member in self.members.values())

    @property
    def host_gone(self) -> bool:
        return self.party.host not in self.listeners and self.party.host_seen_at + HOST_GONE <= self.now

    @cached_property
    def away(self) -> list[Member]:
        return [member for member in self.members.values() if not member.removed and member.id not in self.here]

    @cached_property
    def claims_to_decide(self) -> list[Claim]:
        """A claim counts while the place's own holder is away."""
        places = {member.id for member in self.away}
        return [claim for claim in self.claims if claim.member_id in places and self.is_pending(claim)]

    def is_pending(self, claim: Claim) -> bool:
        return not claim.declined and claim.at + CLAIM_LASTS > self.now

    @cached_property
    def changes_at(self) -> datetime | None:
        """When time alone will next change what a page says."""
        absent = (each for each in self.members.values() if each.player not in self.listeners)
        ends = [member.seen_at + GRACE for member in absent if member.seen_at]
        ends += [claim.at + CLAIM_LASTS for claim in self.claims]
        if self.party.host not in self.listeners:
            ends.append(self.party.host_seen_at + HOST_GONE)
        return min((end for end in ends if end > self.now), default=None)

    @property
    def is_over(self) -> bool:
        return self.party.stage > 0 and pairing.is_over(self.standings, self.party.stage)

    @property
    def next_step_at(self) -> datetime | None:
        """Once a stage is over, after a breath in which to see how it ended."""
        party = self.party
        if self.running or not party.under_way:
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
        stages: dict[int | None, set[int]] = defaultdict(set)
        for match in self.matches:
            stages[match.first_id].add(match.stage)
            stages[match.second_id].add(match.stage)
        counted = [
            each for each in self.members.values() if stages[each.id] or not (each.removed or self.party.finished)
        ]
        drawn = sorted(counted, key=lambda member: digest(f"{self.party.draw} {member.id}"))
        standings = {
            each.id: Standing(each.id, late=each.late, removed=each.removed and not each.keeps_place) for each in drawn
        }
        for stage in range(1, self.party.stage + 1):
            for each in standings.values():
                each.missed += stage not in stages[each.member]
            for match in (match for match in self.matches if match.stage == stage):
                _count(match, self.results.get(match.id), standings)
        return list(standings.values())

    @cached_property
    def is_ranked(self) -> bool:
        """A party that ended before any match had been played has no places."""
        if self.party.finished:
            return any(result.played for result in self.results.values())
        return self.party.stage > 0

    @cached_property
    def places(self) -> list[Standing]:
        """Everyone who is still in it: the best first, or in the order of joining while there are no places."""
        standings = [each for each in self.standings if not each.removed]
        if not self.is_ranked:
            return sorted(standings, key=lambda each: each.member)
        return pairing.final_order(standings) if self.party.finished else pairing.ranked(standings)

    @cached_property
    def champion(self) -> Member | None:
        best = pairing.champion(self.standings) if self.party.finished else None
        return self.members[best.member] if best else None

    def member_of(self, player: str) -> Member | None:
        return next((member for member in self.members.values() if member.player == player), None)

    def match_of(self, member: Member) -> Match | None:
        """Theirs in the current stage."""
        current = (match for match in self.matches if match.stage == self.party.stage)
        return next((match for match in current if member.id in (match.first_id, match.second_id)), None)

    def _is_here(self, member: Member) -> bool:
        lately = member.seen_at is not None and member.seen_at + GRACE > self.now
        return lately or member.player in self.listeners or member.id in self.at_tables


def breath() -> timedelta:
    return timedelta(milliseconds=settings.SPEED_PATIENCE_MS / 7)


def read(code: str, locked: Party | None = None) -> State:
    """Raises Gone. Later rows are read first, so that whatever they name is there."""
    party = locked or Party.objects.filter(code=code).first()
    if party is None:
        raise Gone
    listeners = set(Connection.objects.live().filter(party=code).values_list("player", flat=True))
    claims = list(party.claims.order_by("id"))
    results = {result.match_id: result for result in Result.objects.filter(match__party=party)}
    matches = list(party.matches.order_by("id"))
    members = {member.id: member for member in party.members.order_by("id")}
    # A start between two of these queries deletes members, whose old matches then count for nothing.
    matches = [each for each in matches if {each.first_id, each.second_id} <= {*members, None}]
    return State(
        party=party,
        members=members,
        matches=matches,
        results=results,
        claims=claims,
        listeners=listeners,
        at_tables=_seated([match for match in matches if match.stage == party.stage]),
        now=clock.now(),
    )


def _seated(matches: list[Match]) -> set[int]:
    holders = {
        (match.room_id, seat): member
        for match in matches
        for seat, member in enumerate((match.first_id, match.second_id))
        if match.room_id and member
    }
    sockets = Connection.objects.live().filter(table__in={room for room, _seat in holders}, seat__isnull=False)
    return {holders[room, seat or 0] for room, seat in sockets.values_list("table", "seat")}


def _count(match: Match, result: Result | None, standings: dict[int, Standing]) -> None:
    first = standings[match.first_id]
    if match.second_id is None:
        first.sat_out += 1
        first.lasted += first.unbeaten
    elif result:
        pair = first, standings[match.second_id]
        winner, loser = pair[result.winner], pair[1 - result.winner]
        by_lot = result.how == "lot"
        winner.wins += 1
        winner.played_wins += result.played and not by_lot
        winner.lasted += winner.unbeaten
        winner.margin += result.margin
        loser.losses += 1
        loser.margin -= result.margin
        if not result.played:
            loser.unplayed += 1
            winner.unplayed += by_lot
        winner.met.add(loser.member)
        loser.met.add(winner.member)
