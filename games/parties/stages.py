"""A party's way from stage to stage. Any process may take any step, and a second time it does nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings

from ..codes import digest, new_code
from ..deals import fresh_table
from ..engine import record
from ..engine.position import OTHER
from ..engine.table import Mode, Phase, Table
from ..engine.terms import in_a_party
from ..models import Match, Party, PastMatch, Result, Room, Seat, StoredTable, clock
from ..models.parties import NAMELESS
from ..ordering.replays import replay_id
from ..rooms.opening import open_room
from . import pairing
from .members import FEWEST, locked
from .state import State, breath, read


def start(code: str) -> None:
    """From the lobby, or again with the same people. A second press does nothing."""
    before = read(code)
    with _rooms_ahead(before, before.party.finished or not before.party.stage) as rooms, locked(code) as party:
        if (party.stage and not party.finished) or party.members.filter(removed=False).count() < FEWEST:
            return
        played = party.matches.exclude(room=None)
        PastMatch.objects.bulk_create(
            PastMatch(party=party, first_id=each.first_id, second_id=each.second_id, room_id=each.room_id)
            for each in played
        )
        party.matches.all().delete()
        party.members.filter(name=NAMELESS, removed=True).delete()
        party.members.update(late=False, keeps_place=False)
        party.stage, party.finished, party.draw = 0, False, new_code()
        _open_stage(read(code, party), rooms)


def end(code: str) -> None:
    """End it with the standings as they are. A match that is under way no longer counts."""
    with locked(code) as party:
        party.finished, party.waiting = party.stage > 0, False


def result_of(state: State, match: Match, table: Table | None) -> Result | None:
    """None while it goes on. `table` is None if its room is gone."""
    if table and (table.phase is not Phase.FINISHED or (table.outcome.ended == "draw" and table.terms.decisive)):
        return None
    replay = replay_id(match.room_id, table) if match.room_id and table else ""
    if table is None or (winner := table.outcome.winner) is None:
        return Result(
            match=match,
            winner=int(digest(f"{state.party.draw} {match.id}"), 16) % 2,
            how="lot",
            replay=replay,
            played=False,
        )
    margin = table.position.cards_left(OTHER[winner]) if table.outcome.ended == "cards" else 0
    how = table.forfeit_reason or table.outcome.ended
    played = record.has_play(table.record) or how == "resign"
    return Result(match=match, winner=winner, how=how, margin=margin, replay=replay, played=played)


def step(code: str, results: Sequence[Result], may_pair: bool = True) -> State:
    """Write these results, and go on to the next stage or the end if it is time."""
    before = read(code)
    pairing_due = may_pair and before.is_due and not (before.is_over or before.party.waiting)
    with _rooms_ahead(before, pairing_due) as rooms, locked(code) as party:
        current = set() if party.finished else set(party.matches.values_list("id", flat=True))
        Result.objects.bulk_create([each for each in results if each.match_id in current], ignore_conflicts=True)
        state = read(code, party)
        if state.is_due:
            if state.is_over:
                party.finished, party.waiting = True, False
            elif party.waiting and not party.resumes_at:
                party.resumes_at = clock.now() + breath()
            elif may_pair:
                _open_stage(state, rooms)
    return read(code)


@contextmanager
def _rooms_ahead(state: State, wanted: bool) -> Iterator[dict[bool, list[Room]]]:
    """Opens the next stage's rooms before the party is locked, since with SQLite that lock holds up every move.

    They are listed by whether play in them is strict. Those that are still listed afterwards are deleted.
    """
    rooms = [_new_room(state.party) for _ in range(len(state.here) // 2 * wanted)]
    yield {state.party.strict: rooms}
    if rooms:
        StoredTable.objects.filter(code__in=[room.code for room in rooms]).delete()


def _new_room(party: Party) -> Room:
    table = fresh_table(Mode.ONLINE, terms=in_a_party(settings.SPEED_PATIENCE_MS, party.strict))
    return open_room(table=table, kind=Room.Kind.MATCH, party=party, language=party.language)


def _open_stage(state: State, opened: dict[bool, list[Room]]) -> None:
    party = state.party
    party.waiting, party.resumes_at = len(state.here) < 2, None
    if party.waiting:
        return
    pairs, resting = pairing.next_stage([each for each in state.standings if each.member in state.here])
    party.stage += 1
    matches, seats, rooms = [], list[Seat](), opened.get(party.strict)
    for pair in pairs:
        room, (first, second) = (
            rooms.pop() if rooms else _new_room(party),
            (state.members[each.member] for each in pair),
        )
        matches.append(Match(party=party, stage=party.stage, first=first, second=second, room=room))
        seats += (Seat(room=room, number=number, player=each.player) for number, each in enumerate((first, second)))
    if resting:
        matches.append(Match(party=party, stage=party.stage, first_id=resting.member))
    Seat.objects.bulk_create(seats)
    Match.objects.bulk_create(matches)
