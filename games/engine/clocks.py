"""The clocks that see that nobody holds a round up, at a table whose terms have them."""

from itertools import pairwise
from math import ceil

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
    patience = table.terms.patience_ms
    clocks = replace(_clocks(table), at=now, left=(patience, patience), charged=(False, False))
    return _with_owner(table, clocks)


def follow(before: Table, after: Table, now: int) -> Table:
    """Keep the clocks in step with any other change."""
    patience = after.terms.patience_ms
    if after.round != before.round or not before.terms.patience_ms:
        return _with_owner(after, Clocks(now, (patience, patience)))
    if before.phase not in BEFORE_PLAY and after.phase is not Phase.PAUSED:
        return after
    clocks = _run_until(before, now)
    for seat in BOTH:
        if _breaks_off(before, after, seat):
            if not clocks.charged[seat]:
                clocks = _charge(clocks, seat, patience)
            clocks = replace(clocks, owner=seat)
        elif _first_comes(before, after, seat) and clocks.left[seat] > patience - patience // CHEAPEST_PAUSE:
            # Two pages never load in the same instant, so a moment's lateness is no absence.
            clocks = replace(clocks, left=with_side(clocks.left, seat, patience), owner=None)
    return _with_owner(after, clocks)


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
    if table.phase not in BEFORE_PLAY:
        return False
    awaited = table.connected(OTHER[seat]) and _clocks(table).owner != OTHER[seat]
    return not table.connected(seat) or (awaited and not table.ready(seat))


def _left(table: Table, seat: Seat, now: int) -> int:
    clocks = _clocks(table)
    elapsed = max(0, now - clocks.at) if clocks.at and _running(table, seat) else 0
    return max(0, clocks.left[seat] - elapsed)


def _run_until(table: Table, now: int) -> Clocks:
    clocks, patience = _clocks(table), table.terms.patience_ms
    if table.phase not in BEFORE_PLAY:
        return Clocks(now, (patience, patience), clocks.spent, least=clocks.least)
    left = _left(table, 0, now), _left(table, 1, now)
    spent = clocks.spent
    for seat in BOTH:
        if clocks.charged[seat]:
            spent = with_side(spent, seat, spent[seat] + clocks.left[seat] - left[seat])
    return replace(clocks, at=now, left=left, spent=spent)


def _breaks_off(before: Table, after: Table, seat: Seat) -> bool:
    """Whether this change is the seat's own pause, or the end of its connection."""
    paused = before.phase not in BEFORE_PLAY and after.paused_by is not None and after.paused_by.seat == seat
    return paused or before.sitters[seat].connection not in ("", after.sitters[seat].connection)


def _first_comes(before: Table, after: Table, seat: Seat) -> bool:
    never_here = not before.connected(seat) and before.sitters[seat].away is None
    return never_here and after.connected(seat) and not any(_clocks(before).charged)


def _charge(clocks: Clocks, seat: Seat, patience: int) -> Clocks:
    """A pause or an absence begins, and has what the earlier ones have left of the allowance."""
    spent = max(clocks.spent[seat], clocks.least[seat])
    return replace(
        clocks,
        left=with_side(clocks.left, seat, max(0, min(clocks.left[seat], patience - spent))),
        spent=with_side(clocks.spent, seat, spent),
        charged=with_side(clocks.charged, seat, True),
        least=with_side(clocks.least, seat, spent + ceil(patience / CHEAPEST_PAUSE)),
    )


def _with_owner(table: Table, clocks: Clocks) -> Table:
    """Settle who is waited for. A clock that is not running will start from a full allowance."""
    away = [seat for seat in BOTH if not table.connected(seat)]
    owner = clocks.owner
    if len(away) == 1:
        owner = away[0]
    elif owner is not None and table.ready(owner):
        owner = None
    clocks = replace(clocks, owner=owner)
    table = replace(table, clocks=clocks)
    for seat in BOTH:
        if not _running(table, seat):
            left = with_side(clocks.left, seat, table.terms.patience_ms)
            clocks = replace(clocks, left=left, charged=with_side(clocks.charged, seat, False))
    return replace(table, clocks=clocks)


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
    if first == second:
        return Outcome("time", None)
    return Outcome("time", 0 if first < second else 1)
