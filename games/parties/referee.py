"""Looking at a party's running matches, and taking its next step when it is due."""

from contextlib import suppress

from ..consumers.process import for_views, this_process
from ..consumers.waiting import notify
from ..engine.commands import CallOff, Forfeit
from ..engine.position import BOTH
from ..engine.table import Table
from ..models import Match
from ..ordering.base import Gone
from ..ordering.database import in_database
from . import stages
from .state import GRACE, State

CardsLeft = dict[str, list[int]]  # by room, and then by seat


def party_group(code: str) -> str:
    return f"party.{code}"


async def advance(state: State) -> tuple[State, CardsLeft]:
    """Returns the party as it then is, and the cards left in each running match. Raises Gone."""
    tables = {match: await _table_of(state, match) for match in state.running}
    results = [result for match, table in tables.items() if (result := stages.result_of(state, match, table))]
    # After a fault of the server everyone is away for a moment, and nobody should miss a stage for that.
    ordering = this_process().ordering
    settled = ordering.now() - ordering.up_since > GRACE.total_seconds() * 1000 or len(state.here) == state.count
    if results or (state.is_due and (settled or state.is_over)):
        state = await in_database(stages.step, state.party.code, results, may_pair=settled)
        await notify(party_group(state.party.code))
    left = {
        match.room_id: [table.position.cards_left(seat) for seat in BOTH]
        for match in state.running
        if match.room_id and (table := tables.get(match))
    }
    return state, left


async def call_off_matches(state: State) -> None:
    """Those that were under way when the party was ended. A second time it does nothing."""
    for match in state.unsettled if state.party.finished else []:
        if match.room_id:
            with suppress(Gone), this_process().tables.use(match.room_id) as table:
                await table.refresh()
                await table.submit(0, CallOff())


advance_from_view = for_views(advance)
call_off_from_view = for_views(call_off_matches)


async def _table_of(state: State, match: Match) -> Table | None:
    """None if its room is gone. Someone who is out of the party forfeits."""
    if match.room_id is None:
        return None
    try:
        with this_process().tables.use(match.room_id) as table:
            await (table.settle() if table.loaded and not table.gone else table.refresh())
            for seat, id_ in zip(BOTH, (match.first_id, match.second_id or 0), strict=True):
                if state.members[id_].removed:
                    await table.submit(seat, Forfeit("left" if state.members[id_].left else "removed"))
            return table.table
    except Gone:
        return None
