"""A party's way from stage to stage. Any process may take any step, and a second time it does nothing."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction

from ..codes import digest, new_code
from ..engine import record
from ..engine.position import OTHER
from ..engine.table import Phase, Table
from ..models import Match, Party, PastMatch, Result, Room, StoredTable, clock
from ..ordering import forget
from ..ordering.replays import replay_id
from ..rooms.opening import open_rooms_for
from . import pairing
from .locking import locked
from .members import FEWEST
from .state import State, breath, read

MOST_PAST_MATCHES = 400  # about two whole parties of 64


def start(code: str) -> None:
    """From the lobby, or again with the same people. A second press does nothing."""
    with locked(code) as party:
        if (party.stage and not party.finished) or party.members.filter(removed=False).count() < FEWEST:
            return
        if party.stage:
            _put_matches_away(party)
        party.members.filter(name="").delete()
        party.members.update(late=False, keeps_place=False)
        party.stage, party.finished, party.draw = 0, False, new_code()
        _open_stage(read(code, party))


def end(code: str) -> None:
    """End it with the standings as they are. A match that is under way no longer counts."""
    with locked(code) as party:
        party.finished = party.stage > 0
        party.waiting, party.resumes_at = False, None


def result_of(state: State, match: Match, table: Table | None) -> Result | None:
    """None while it goes on. `table` is None if its room is gone."""
    if table and (table.phase is not Phase.FINISHED or (table.outcome.ended == "draw" and table.terms.decisive)):
        return None
    replay = replay_id(match.room_id, table) if match.room_id and table else ""
    if table is None or (winner := table.outcome.winner) is None:
        lot = int(digest(f"{state.party.draw} {match.id}"), 16) % 2
        played = table is not None and record.has_play(table.record)
        return Result(match=match, winner=lot, how="lot", replay=replay, played=played)
    margin = table.position.cards_left(OTHER[winner]) if table.outcome.ended == "cards" else 0
    how = table.forfeit_reason or table.outcome.ended
    played = record.has_play(table.record) or how == "resign"
    return Result(match=match, winner=winner, how=how, margin=margin, replay=replay, played=played)


def step(code: str, results: Sequence[Result], may_pair: bool = True) -> State:
    """Write these results, and go on to the next stage or the end if it is time."""
    with locked(code) as party:
        current = set() if party.finished else set(party.matches.values_list("id", flat=True))
        Result.objects.bulk_create([each for each in results if each.match_id in current], ignore_conflicts=True)
        state = read(code, party)
        if state.is_due:
            if state.is_over:
                party.finished, party.waiting = True, False
            elif party.waiting and not party.resumes_at:
                party.resumes_at = clock.now() + breath()
            elif may_pair:
                _open_stage(state)
    return read(code)


def _put_matches_away(party: Party) -> None:
    """The newest matches that were played keep their rooms, through which their replays have names."""
    played = party.matches.filter(result__played=True).exclude(room=None).order_by("id")
    PastMatch.objects.bulk_create(
        PastMatch(party=party, first_id=each.first_id, second_id=each.second_id, room_id=each.room_id)
        for each in played
    )
    party.matches.all().delete()
    kept = party.past_matches.exclude(room=None).order_by("-id").values_list("room", flat=True)[:MOST_PAST_MATCHES]
    rooms = StoredTable.objects.lock(party.rooms.exclude(code__in=list(kept)).values_list("code", flat=True))
    StoredTable.objects.filter(code__in=rooms).delete()
    transaction.on_commit(partial(forget, rooms), robust=True)


def _open_stage(state: State) -> None:
    party = state.party
    party.waiting, party.resumes_at = len(state.here) < 2, None
    if party.waiting:
        return
    pairs, resting = pairing.next_stage([each for each in state.standings if each.member in state.here])
    party.stage += 1
    members = [[state.members[each.member] for each in pair] for pair in pairs]
    rooms = open_rooms_for([(first.player, second.player) for first, second in members], Room.Kind.MATCH, party)
    matches = [
        Match(party=party, stage=party.stage, first=first, second=second, room_id=room)
        for (first, second), room in zip(members, rooms, strict=True)
    ]
    if resting:
        matches.append(Match(party=party, stage=party.stage, first_id=resting.member))
    Match.objects.bulk_create(matches)
