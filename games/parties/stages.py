"""A party's way from stage to stage. Any process may take any step, and a second time it does nothing."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings

from ..codes import digest, new_code
from ..deals import fresh_table
from ..engine.position import BOTH, OTHER
from ..engine.table import Mode, Phase, Table
from ..engine.terms import in_a_party
from ..models import Match, Member, Party, Result, clock
from ..ordering.base import Gone
from ..ordering.replays import replay_id
from ..rooms.opening import open_room
from . import pairing
from .members import FEWEST, FORGOTTEN, locked
from .pairing import Standing

_HOST_GONE = timedelta(minutes=3)


class State(NamedTuple):
    party: Party
    members: dict[int, Member]
    matches: list[Match]
    results: dict[int, Result]  # by match

    @property
    def running(self) -> list[Match]:
        return [match for match in self.matches if match.room and match.id not in self.results]

    @property
    def next_step_at(self) -> datetime | None:
        """Once a stage is over, after a breath in which to see how it ended."""
        if self.running or self.party.finished or not self.party.stage:
            return None
        last = max((result.at for result in self.results.values()), default=self.party.last_active)
        over = pairing.is_over(self.standings) or last > clock.now()
        return clock.now() if over else last + timedelta(milliseconds=settings.SPEED_PATIENCE_MS / 7)

    @property
    def standings(self) -> list[Standing]:
        played = {each for match in self.matches for each in (match.first_id, match.second_id)}
        # Nothing that happens after the end changes a place.
        present = [
            each for each in self.members.values() if each.id in played or not (each.removed or self.party.finished)
        ]
        drawn = sorted(present, key=lambda member: digest(f"{self.party.draw} {member.id}"))
        standings = {
            member.id: Standing(member.id, member.late, member.removed and not member.keeps_place) for member in drawn
        }
        for match in self.matches:
            if match.second_id is None:
                resting = standings[match.first_id]
                resting.sat_out, resting.lasted = True, resting.lasted + resting.unbeaten
            elif result := self.results.get(match.id):
                pair = standings[match.first_id], standings[match.second_id]
                _count(pair[result.winner], pair[1 - result.winner], result)
        return list(standings.values())

    def member_of(self, browser: str) -> Member | None:
        return next((member for member in self.members.values() if member.browser == browser), None)

    def may_start(self, browser: str) -> bool:
        """The host may; and so may any member, once the host has gone."""
        member, deserted = self.member_of(browser), self.party.host_seen_at < clock.now() - _HOST_GONE
        return browser == self.party.host or bool(member and not member.removed and deserted)


def read(code: str) -> State:
    """Raises Gone. Later rows are read first, so that whatever they name is there."""
    party = Party.objects.filter(code=code).first()
    if party is None:
        raise Gone
    results = {result.match_id: result for result in Result.objects.filter(match__party=party)}
    matches = list(party.matches.order_by("id"))
    return State(party, {member.id: member for member in party.members.order_by("id")}, matches, results)


def start(code: str) -> None:
    """From the lobby, or again with the same people. A second press does nothing."""
    with locked(code) as party:
        if (party.stage and not party.finished) or party.members.filter(removed=False).count() < FEWEST:
            return
        party.matches.all().delete()
        party.members.filter(name=FORGOTTEN, removed=True).delete()
        party.members.update(late=False, keeps_place=False)
        party.stage, party.finished, party.draw = 0, False, new_code()
        _open_stage(read(code)._replace(party=party))


def result_of(state: State, match: Match, table: Table | None) -> Result | None:
    """None while it goes on. `table` is None if its room is gone."""
    if table and (table.phase is not Phase.FINISHED or (table.outcome.ended == "draw" and table.terms.decisive)):
        return None
    replay = replay_id(match.room, table) if table else ""
    if table is None or (winner := table.outcome.winner) is None:
        return Result(match=match, winner=int(digest(match.room), 16) % 2, how="lot", replay=replay)
    loser = state.members[match.first_id if winner else match.second_id or 0]
    margin = table.position.cards_left(OTHER[winner]) if table.outcome.ended == "cards" else 0
    how = "removed" if loser.removed else table.outcome.ended
    return Result(match=match, winner=winner, how=how, margin=margin, replay=replay)


def removed_seats(state: State, match: Match) -> list[int]:
    return [seat for seat in BOTH if state.members[match.second_id or 0 if seat else match.first_id].removed]


def step(code: str, results: Sequence[Result]) -> State:
    """Write these results, and go on to the next stage or the end if it is time."""
    with locked(code) as party:
        current = set(party.matches.values_list("id", flat=True))
        Result.objects.bulk_create([each for each in results if each.match_id in current], ignore_conflicts=True)
        state = read(code)._replace(party=party)
        if (due := state.next_step_at) and due <= clock.now():
            if pairing.is_over(state.standings):
                party.finished = True
            else:
                _open_stage(state)
    return read(code)


def note_visit(code: str, host: bool) -> None:
    now = clock.now()
    Party.objects.filter(code=code).update(last_active=now, **({"host_seen_at": now} if host else {}))


def _count(winner: Standing, loser: Standing, result: Result) -> None:
    winner.wins += 1
    winner.lasted += winner.unbeaten
    winner.margin += result.margin
    loser.losses += 1
    loser.margin -= result.margin
    loser.out |= result.how == "removed"
    winner.met.add(loser.member)
    loser.met.add(winner.member)


def _open_stage(state: State) -> None:
    party, (pairs, resting) = state.party, pairing.next_stage(state.standings)
    party.stage += 1
    matches = []
    for first, second in pairs:
        table = fresh_table(Mode.ONLINE, terms=in_a_party(settings.SPEED_PATIENCE_MS, party.strict))
        browsers = (state.members[each.member].browser for each in (first, second))
        room = open_room(*browsers, table=table, strangers=True, language=party.language)
        matches.append(
            Match(party=party, stage=party.stage, first_id=first.member, second_id=second.member, room=room.code)
        )
    if resting:
        matches.append(Match(party=party, stage=party.stage, first_id=resting.member))
    Match.objects.bulk_create(matches)
