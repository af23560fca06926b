"""The two rules that keep the network from deciding a round: evening out, and the pause for a stall."""

from msgspec.structs import replace

from .commands import Stall
from .phases import counting_down, paused
from .position import BOTH, OTHER, Seat, with_side
from .table import UNDER_WAY, Change, Table

LEAST_EVENED_MS = 30
MOST_EVENED_MS = 300
MOST_EVENED_FIXED_MS = 100  # where an opponent might fake a delay
_MOST_STALLS = 40  # that a round notes


def held_ms(own: int, other: int, most: int) -> int:
    """How long the page with round trip `own` waits before it sends a move."""
    return min(other - own, most) if other - own >= LEAST_EVENED_MS else 0


def lags(table: Table) -> list[int]:
    """What the network added to each player's reactions: the round trip, and any wait of their page."""
    most = MOST_EVENED_FIXED_MS if table.terms.fixed else MOST_EVENED_MS
    added = list(table.round_trips)
    for seat in BOTH:
        if table.sitters[seat].signals:
            added[seat] += held_ms(table.round_trips[seat], table.round_trips[OTHER[seat]], most)
    return added


def with_round_trip(table: Table, seat: Seat, ms: int) -> Table:
    known = table.round_trips[seat]
    if abs(ms - known) <= 10 + known // 10:
        return table
    return replace(table, round_trips=with_side(table.round_trips, seat, ms))


def stalls(table: Table) -> list[tuple[Seat, int, int]]:
    """Those that are over, and any that has lasted to the latest move."""
    begun = ((seat, table.sitters[seat].silent_from) for seat in BOTH)
    return [*table.stalls, *((seat, since, table.clock) for seat, since in begun if since is not None)]


def stall(table: Table, seat: Seat, command: Stall, now: int, countdown_ms: int) -> Table:
    sitter = table.sitters[seat]
    if sitter.connection != command.connection or bool(command.silent_ms) == (sitter.silent_from is not None):
        return table
    if not command.silent_ms:
        table = replace(heard(table, seat, now), last=Change("heard", seat))
        goes_on = table.stalled and all(each.silent_from is None for each in table.sitters)
        return counting_down(table, now, countdown_ms) if goes_on else table
    if table.phase not in UNDER_WAY and not table.stalled:
        return table
    silent = replace(sitter, silent_from=max(0, table.clock_on(now) - command.silent_ms))
    table = replace(table, sitters=with_side(table.sitters, seat, silent), last=Change("stall", seat))
    if table.stalled or table.terms.fixed or not all(each.signals for each in table.sitters):
        return table
    return paused(table, now, Change("pause", seat), "stalled")


def heard(table: Table, seat: Seat, now: int) -> Table:
    """The seat's stall is over, if it had one."""
    sitter = table.sitters[seat]
    if sitter.silent_from is None:
        return table
    noted = (*table.stalls, (seat, sitter.silent_from, table.clock_on(now)))[:_MOST_STALLS]
    return replace(table, sitters=with_side(table.sitters, seat, replace(sitter, silent_from=None)), stalls=noted)
