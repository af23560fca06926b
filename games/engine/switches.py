"""Strict play and the head start: switching them, and what each round means for them."""

from msgspec.structs import replace

from . import head_start, record
from .commands import Refusal
from .head_start import EVEN, HeadStart
from .phases import unready
from .position import OTHER, Seat
from .table import NOT_BEGUN, Change, Mode, Phase, Table


def set_strict(table: Table, seat: Seat, on: bool) -> Table | Refusal:
    if not table.between_friends or table.phase not in NOT_BEGUN:
        return Refusal.NOT_ALLOWED
    if on == table.terms.strict:
        return table
    return replace(table, terms=replace(table.terms, strict=on), sitters=unready(table), last=Change("strict", seat))


def note_fumbles(table: Table, round_: int) -> Table | Refusal:
    """Misfits never reach the server, so a page says when its player has pressed many, and both pages hear of it."""
    if not table.between_friends:
        return Refusal.NOT_ALLOWED
    if round_ != table.round:
        return Refusal.STALE
    if table.phase is Phase.WAITING:
        return Refusal.NOT_PLAYING
    return table if table.fumbled else replace(table, fumbled=True)


def set_head_start(table: Table, seat: Seat, on: bool) -> Table | Refusal:
    if not _allows_head_start(table) or table.phase not in NOT_BEGUN:
        return Refusal.NOT_ALLOWED
    if on == (table.terms.head_start is not None):
        return table
    table = _with_head_start(table, table.earned if on else None)
    return replace(table, earned=EVEN, winners=(), sitters=unready(table), last=Change("head_start", seat))


def after_round(table: Table) -> Table:
    """The round has just ended."""
    if not _allows_head_start(table):
        return table
    ended, winner = table.outcome.ended, table.outcome.winner
    if winner is None:
        return replace(table, winners=())
    table = replace(table, winners=(*table.winners[-1:], winner))
    if ended != "cards":
        return table
    loser = OTHER[winner]
    moved = head_start.after_round(table.terms.head_start or EVEN, loser, table.position.cards_left(loser))
    return _with_head_start(table, moved) if table.terms.head_start else replace(table, earned=moved)


def for_new_pair(table: Table) -> Table:
    """A head start measured two people, and says nothing of someone new."""
    table = replace(table, earned=EVEN, winners=(), fumbled=False)
    return _with_head_start(table, EVEN) if table.terms.head_start else table


def _allows_head_start(table: Table) -> bool:
    return table.between_friends or table.mode is Mode.LOCAL


def _with_head_start(table: Table, new: HeadStart | None) -> Table:
    """A deal that has not been played yet changes with it. Otherwise it is for the next deal."""
    old = table.terms.head_start or EVEN
    table = replace(table, terms=replace(table.terms, head_start=new))
    if table.phase is not Phase.WAITING:
        return table
    position = head_start.given(head_start.given(table.position, old.opposite), new or EVEN)
    return replace(table, position=position, record=record.begin(position), dealt=head_start.uneven_counts(position))
