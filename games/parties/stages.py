"""A party's way from stage to stage. Any process may take any step, and a second time it does nothing."""

from collections.abc import Sequence

from django.conf import settings

from ..codes import digest, new_code
from ..deals import fresh_table
from ..engine import record
from ..engine.position import OTHER
from ..engine.table import Mode, Phase, Table
from ..engine.terms import in_a_party
from ..models import Match, PastMatch, Result, Room, clock
from ..models.parties import NAMELESS
from ..ordering.replays import replay_id
from ..rooms.opening import open_room
from . import pairing
from .members import FEWEST, locked
from .state import State, breath, read


def start(code: str) -> None:
    """From the lobby, or again with the same people. A second press does nothing."""
    with locked(code) as party:
        if (party.stage and not party.finished) or party.members.filter(removed=False).count() < FEWEST:
            return
        party.past_matches.exclude(room__in=Room.objects.values("code")).delete()
        played = party.matches.exclude(room="")
        PastMatch.objects.bulk_create(
            PastMatch(party=party, first_id=each.first_id, second_id=each.second_id, room=each.room) for each in played
        )
        party.matches.all().delete()
        party.members.filter(name=NAMELESS, removed=True).delete()
        party.members.update(late=False, keeps_place=False)
        party.stage, party.finished, party.draw = 0, False, new_code()
        _open_stage(read(code, party))


def end(code: str) -> None:
    """End it with the standings as they are. A match that is under way no longer counts."""
    with locked(code) as party:
        party.finished, party.waiting = party.stage > 0, False


def result_of(state: State, match: Match, table: Table | None) -> Result | None:
    """None while it goes on. `table` is None if its room is gone."""
    if table and (table.phase is not Phase.FINISHED or (table.outcome.ended == "draw" and table.terms.decisive)):
        return None
    replay = replay_id(match.room, table) if table else ""
    if table is None or (winner := table.outcome.winner) is None:
        return Result(match=match, winner=int(digest(match.room), 16) % 2, how="lot", replay=replay, played=False)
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
        if (due := state.next_step_at) and due <= clock.now():
            if state.is_over:
                party.finished, party.waiting = True, False
            elif party.waiting and not party.resumes_at:
                party.resumes_at = clock.now() + breath()
            elif may_pair:
                _open_stage(state)
    return read(code)


def _open_stage(state: State) -> None:
    party = state.party
    party.waiting, party.resumes_at = len(state.here) < 2, None
    if party.waiting:
        return
    pairs, resting = pairing.next_stage([each for each in state.standings if each.member in state.here])
    party.stage += 1
    matches = [Match(party=party, stage=party.stage, first_id=resting.member)] if resting else []
    for first, second in reversed(pairs):
        table = fresh_table(Mode.ONLINE, terms=in_a_party(settings.SPEED_PATIENCE_MS, party.strict))
        browsers = (state.members[each.member].browser for each in (first, second))
        room = open_room(*browsers, table=table, strangers=True, language=party.language)
        matches.insert(
            0, Match(party=party, stage=party.stage, first_id=first.member, second_id=second.member, room=room.code)
        )
    Match.objects.bulk_create(matches)
