"""The clocks that see that nobody holds a round up, at a table whose terms have them."""

from itertools import pairwise

from msgspec.structs import replace

from . import record
from .position import BOTH, OTHER, Position, Seat, with_side
from .table import BEFORE_PLAY, Clocks, Outcome, Phase, Table

LONGEST_ROUND = 10  # in allowances of play
CHEAPEST_PAUSE = 10  # a pause costs at least one part in this many of the allowance


def shown(table: Table, now: int) -> tuple[int | None, int | None]:
    """The milliseconds left on each clock that is running."""
    if table.phase is Phase.PLAYING:
        left = max(0, _runs_out_in_play(table) - table.clock_on(now))
        return left, left
    first, second = (_left(table, seat, now) if _running(table, seat) else None for seat in BOTH)
    return first, second


def deadline(table: Table) -> int | None:
    if table.phase is Phase.PLAYING:
        return table.clock_at + _runs_out_in_play(table) - table.clock
    clocks = _clocks(table)
    return min((clocks.at + clocks.left[seat] for seat in BOTH if _running(table, seat)), default=None)


def ran_through_fault(table: Table, up_since: int) -> bool:
    """Also true of clocks that nobody has started yet."""
    if table.phase is Phase.PLAYING:
        return table.clock_at < up_since
    return table.phase in BEFORE_PLAY and _clocks(table).at < max(1, up_since)


def afresh(table: Table, now: int) -> Table:
    """After a fault of the server, both have a whole allowance that is added to no total."""
    if not table.terms.patience_ms or table.phase not in BEFORE_PLAY:
        return table
    clocks, patience = _clocks(table), table.terms.patience_ms
    return replace(table, clocks=Clocks(now, (patience, patience), _charged(clocks, patience)))


def follow(before: Table, after: Table, now: int) -> Table:
    """Keep the clocks in step with any other change."""
    patience, clocks = after.terms.patience_ms, _clocks(before)
    if after.round != before.round or not before.terms.patience_ms:
        clocks = Clocks(now, (patience, patience))
    elif before.phase in BEFORE_PLAY:
        clocks = replace(clocks, at=now, left=(_left(before, 0, now), _left(before, 1, now)))
        if after.phase not in BEFORE_PLAY:
            clocks = Clocks(now, clocks.left, _charged(clocks, patience))
    elif after.phase is Phase.PAUSED and after.paused_by:
        owner = after.paused_by.seat
        first, second = (max(0, patience - clocks.spent[seat]) if seat == owner else patience for seat in BOTH)
        clocks = Clocks(now, (first, second), clocks.spent, owner)
    else:
        return after
    return replace(after, clocks=clocks)


def verdict(table: Table, due: int) -> Outcome:
    """How the round ends at its deadline."""
    position = table.position
    if table.phase is not Phase.PLAYING:
        if not (table.terms.decisive or record.has_play(table.record)):
            return Outcome("called_off", None)
        at_fault = [seat for seat in BOTH if shown(table, due)[seat] == 0]
    elif table.clock_on(due) >= LONGEST_ROUND * table.terms.patience_ms:
        first, second = _time_holding_up(table, table.clock_on(due))
        return _by_cards(position) if first == second else Outcome("time", 0 if first < second else 1)
    else:
        at_fault = _able(position)
    return Outcome("forfeit", OTHER[at_fault[0]]) if len(at_fault) == 1 else _by_cards(position)


def _clocks(table: Table) -> Clocks:
    return table.clocks or Clocks(0, (table.terms.patience_ms, table.terms.patience_ms))


def _running(table: Table, seat: Seat) -> bool:
    return table.phase in BEFORE_PLAY and not (table.connected(seat) and table.ready(seat))


def _left(table: Table, seat: Seat, now: int) -> int:
    clocks = _clocks(table)
    elapsed = max(0, now - clocks.at) if clocks.at and _running(table, seat) else 0
    return max(0, clocks.left[seat] - elapsed)


def _charged(clocks: Clocks, patience: int) -> tuple[int, int]:
    """The totals, once this pause is over."""
    if clocks.owner is None:
        return clocks.spent
    total = max(clocks.spent[clocks.owner] + -(-patience // CHEAPEST_PAUSE), patience - clocks.left[clocks.owner])
    return with_side(clocks.spent, clocks.owner, total)


def _runs_out_in_play(table: Table) -> int:
    patience = table.terms.patience_ms
    return min(record.last_moved(table.record) + patience, LONGEST_ROUND * patience)


def _able(position: Position) -> list[Seat]:
    return [seat for seat in BOTH if position.can_play(seat)]


def _time_holding_up(table: Table, end: int) -> list[int]:
    """How long each has been the only one able to move."""
    steps, totals = list(record.steps(table.record)), [0, 0]
    for step, following in pairwise([*steps, steps[-1]._replace(at=end)]):
        if len(able := _able(step.position)) == 1:
            totals[able[0]] += following.at - step.at
    return totals


def _by_cards(position: Position) -> Outcome:
    first, second = position.cards_left(0), position.cards_left(1)
    return Outcome("time", None if first == second else 0 if first < second else 1)
