"""Looking at a party's running matches, and taking its next step when it is due."""

from ..consumers.process import for_views, this_process
from ..consumers.waiting import notify
from ..engine.commands import Forfeit
from ..engine.position import BOTH
from ..engine.table import Table
from ..models import Match, clock
from ..ordering.base import Gone
from ..ordering.database import in_database
from . import stages


def party_group(code: str) -> str:
    return f"party.{code}"


async def advance(state: stages.State) -> tuple[stages.State, dict[str, list[int]]]:
    """Returns the party as it then is, and the cards left in each running match. Raises Gone."""
    while True:
        tables = {match: await _table_of(state, match) for match in state.running}
        results = [result for match, table in tables.items() if (result := stages.result_of(state, match, table))]
        due = state.next_step_at
        if not results and (due is None or due > clock.now()):
            left = {
                match.room: [table.position.cards_left(seat) for seat in BOTH]
                for match, table in tables.items()
                if table
            }
            return state, left
        state = await in_database(stages.step, state.party.code, results)
        await notify(party_group(state.party.code))


advance_from_view = for_views(advance)


async def _table_of(state: stages.State, match: Match) -> Table | None:
    """Looking also runs the table's clocks, which matters when both players have gone. None if its room is gone."""
    try:
        with this_process().tables.use(match.room) as table:
            await (table.settle() if table.loaded and not table.gone else table.refresh())
            for seat in stages.removed_seats(state, match)[:1]:
                await table.submit(BOTH[seat], Forfeit())
            return table.table
    except Gone:
        return None
