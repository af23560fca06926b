"""Who is at a table. The Seat rows decide who may be, and `mend` brings the table into line with them."""

from msgspec.structs import replace

from .commands import Join, Leave, Mend, Refusal, Why
from .phases import paused, seated
from .position import BOTH, Seat, with_side
from .slow_connections import heard
from .switches import for_new_pair
from .table import UNDER_WAY, Change, Mode, PausedBy, Phase, Sitter, Table


def join(table: Table, seat: Seat, command: Join, now: int) -> Table | Refusal:
    sitter = table.sitters[seat]
    if 0 < command.tenancy <= sitter.evicted:
        return Refusal.NOT_ALLOWED
    if sitter.connection == command.connection:
        return table
    if sitter.connection:
        if command.since < sitter.since:
            return Refusal.STALE
        table = dropped(table, seat, now, command.why)
    if command.tenancy != sitter.tenancy:
        table = _new_holder(table, seat)
    sitter = replace(
        table.sitters[seat],
        connection=command.connection,
        player=command.player,
        tenancy=command.tenancy,
        since=command.since,
        away=None,
        signals=command.signals,
    )
    return seated(table, with_side(table.sitters, seat, sitter), Change("join", seat))


def leave(table: Table, seat: Seat, command: Leave, now: int) -> Table:
    if table.sitters[seat].connection != command.connection:
        return table
    if command.lapsed:
        return dropped(table, seat, table.clock_at, "restart")
    return dropped(table, seat, now, command.why)


def dropped(table: Table, seat: Seat, now: int, why: Why) -> Table:
    change, table = Change("leave", seat), heard(table, seat, now)
    if table.phase in UNDER_WAY or table.stalled:
        table = paused(table, now, change, why)
    elif table.phase is Phase.PAUSED and (table.paused_by, why) == (PausedBy(seat, "hidden"), "left"):
        # A page is hidden just before it is closed or reloaded.
        table = replace(table, paused_by=PausedBy(seat, why))
    sitters = table.sitters
    for each in BOTH if table.mode is Mode.LOCAL else (seat,):
        gone = replace(sitters[each], connection="", since=0, ready=False, wants_deal=False, away=why)
        sitters = with_side(sitters, each, gone)
    return seated(table, sitters, change)


def free_seat(table: Table, seat: Seat) -> Table | Refusal:
    if seat != 0 or not table.guest_can_be_freed:
        return Refusal.NOT_ALLOWED
    return _handed_on(table, 1, 0)


def mend(table: Table, command: Mend, now: int) -> Table:
    for seat in BOTH:
        sitter, holder = table.sitters[seat], command.held[seat]
        # A tenancy that has changed since the database was read is newer than what was read.
        if sitter.tenancy == command.known[seat] != holder:
            if sitter.connection:
                table = dropped(table, seat, now, "left")
            table = _handed_on(table, seat, holder)
    if command.terms.fixed and not table.terms.fixed:
        table = replace(table, terms=command.terms)
    return table


def _handed_on(table: Table, seat: Seat, holder: int) -> Table:
    sitter = table.sitters[seat]
    evicted = max(sitter.evicted, sitter.tenancy)
    # After a move to another database, a new tenancy may be lower than an ended one.
    fresh = Sitter(tenancy=holder, evicted=min(evicted, holder - 1) if holder else evicted)
    change = Change("join", seat) if holder else Change("free_seat", 0)
    return _new_holder(seated(table, with_side(table.sitters, seat, fresh), change), seat)


def _new_holder(table: Table, seat: Seat) -> Table:
    """A new tenancy is a new person. A seat that moves to another device of its holder keeps its tenancy."""
    missed_play = table.between_friends and table.phase in (Phase.PAUSED, Phase.FINISHED)
    sitter = replace(table.sitters[seat], newcomer=missed_play)
    return for_new_pair(replace(table, sitters=with_side(table.sitters, seat, sitter)))
