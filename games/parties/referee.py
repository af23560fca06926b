"""Looking at a party's running matches, and taking its next step when it is due."""

from ..consumers.process import for_views, this_process
from ..consumers.waiting import notify
from ..engine.commands import Forfeit
from ..engine.position import BOTH
from ..engine.table import Table
from ..models import Match
from ..ordering.base import Gone
from ..ordering.database import in_database
from . import stages
from .state import GRACE, State


def party_group(code: str) -> str:
    return f"party.{code}"


async def advance(state: State) -> tuple[State, dict[str, list[int]]]:
    """Returns the party as it then is, and the cards left in each running match. Raises Gone."""
    tables = {match: await _table_of(state, match) for match in ([] if state.party.finished else state.running)}
    results = [result for match, table in tables.items() if (result := stages.result_of(state, match, table))]
    # After a fault of the server everyone is away for a moment, and nobody should miss a stage for that.
    ordering = this_process().ordering
    settled = ordering.now() - ordering.up_since > GRACE.total_seconds() * 1000 or len(state.here) == state.count
    if results or (state.is_due and (settled or state.is_over)):
        state = await in_database(stages.step, state.party.code, results, settled)
        await notify(party_group(state.party.code))
    left = {
        match.room_id or "": [table.position.cards_left(seat) for seat in BOTH]
        for match, table in tables.items()
        if table
    }
    return state, {
        match.room_id: left[match.room_id] for match in state.running if match.room_id and match.room_id in left
    }


advance_from_view = for_views(advance)


async def _table_of(state: State, match: Match) -> Table | None:
    """Looking also runs the table's clocks, which matters when both players have gone. None if its room is gone."""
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
