"""The steps from one phase of a round to another."""

from msgspec.structs import replace

from . import head_start
from .commands import Why
from .computer import pace_of
from .position import Position, Seat
from .table import Change, Mode, Outcome, PausedBy, Phase, Sitter, Table, new_table


def counting_down(table: Table, now: int, countdown_ms: int) -> Table:
    if table.phase is Phase.PAUSED and table.mode is Mode.ONLINE:
        # After a stall nobody presses Ready. A newcomer who goes on with the round makes it their own.
        first, second = (replace(sitter, ready=True, newcomer=False) for sitter in table.sitters)
        table = replace(table, sitters=(first, second))
    return replace(table, phase=Phase.COUNTDOWN, clock_at=now + countdown_ms) if countdown_ms else started(table, now)


def started(table: Table, now: int) -> Table:
    phase = Phase.FINISHED if table.position.over else Phase.PLAYING
    table = replace(table, phase=phase, clock_at=now, paused_by=None, revealed=True, last=Change("start"))
    return facing_computer(table)


def facing_computer(table: Table) -> Table:
    """Start the computer's clock, unless it is only going on, and note the easiest opponent so far."""
    if table.mode is not Mode.COMPUTER:
        return table
    so_far = table.easiest or table.opponent
    return replace(
        table,
        easiest=max(so_far, table.opponent, key=pace_of),
        level_changed=table.level_changed or so_far != table.opponent,
        beat=table.beat or table.clock + pace_of(table.opponent),
    )


def paused(table: Table, now: int, change: Change, why: Why) -> Table:
    by = PausedBy(None if why in ("restart", "restored") else change.seat, why)
    return replace(
        table,
        phase=Phase.PAUSED,
        sitters=unready(table),
        clock=table.clock_on(now),
        pauses=table.pauses + 1,
        paused_by=by,
        last=change,
    )


def decided(table: Table, now: int, verdict: Outcome, seat: Seat | None = None) -> Table:
    """The round ends without the last card."""
    return replace(
        table,
        phase=Phase.FINISHED,
        clock=table.clock_on(now),
        clock_at=now,
        verdict=verdict,
        last=Change(verdict.ended, seat),
    )


def dealt(table: Table, position: Position, seat: Seat | None) -> Table:
    first, second = (
        replace(sitter, ready=False, wants_deal=False, silent_from=None, newcomer=False) for sitter in table.sitters
    )
    if table.terms.head_start:
        position = head_start.given(position, table.terms.head_start)
    return replace(
        new_table(table.mode, position, table.level, table.day, table.terms),
        sitters=(first, second),
        round=table.round + 1,
        played=table.played,
        pace_ms=table.pace_ms,
        earned=table.earned,
        winners=table.winners,
        last=Change("new_deal", seat),
    )


def unready(table: Table) -> tuple[Sitter, Sitter]:
    return replace(table.sitters[0], ready=False), replace(table.sitters[1], ready=False)


def without_requests(table: Table) -> tuple[Sitter, Sitter]:
    """A request for a new deal lapses with its round, and does not become one for a rematch."""
    return replace(table.sitters[0], wants_deal=False), replace(table.sitters[1], wants_deal=False)


def seated(table: Table, sitters: tuple[Sitter, Sitter], change: Change) -> Table:
    return table if sitters == table.sitters else replace(table, sitters=sitters, last=change)
