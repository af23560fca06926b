"""What a seat may see: the only way from a table to a client or a computer player."""

from typing import Literal

from msgspec import Struct

from . import clocks, record
from .cards import HIDDEN, Card
from .commands import Level, Why
from .position import Hand, Seat
from .table import Change, Ending, Mode, PausedBy, Phase, Table


class PlayerView(Struct, frozen=True, gc=False, omit_defaults=True):
    hand: Hand
    deck: int
    ready: bool
    connected: bool
    wants_deal: bool
    away: Why | None = None
    stalled: bool = False


class View(Struct, frozen=True, gc=False, omit_defaults=True):
    mode: Mode
    seat: Seat | None
    round: int
    phase: Phase
    centre: tuple[Card, Card]
    reserves: tuple[int, int]
    flips: int
    blocked: bool
    winner: Seat | None
    players: tuple[PlayerView, PlayerView]
    last: Change | None
    level: Level | None = None
    starts_in_ms: int | None = None
    time_ms: int | None = None
    guest: str | None = None
    day: str = ""
    damaged: bool = False
    strict: bool = False
    hidden_start: bool = False
    pauses: int = 0
    paused_by: PausedBy | None = None
    clocks: tuple[int | None, int | None] | None = None
    ended: Ending | None = None
    pace_ms: int | None = None
    easiest: str | None = None
    forfeit_reason: str | None = None


class PastMove(Struct, frozen=True, gc=False):
    kind: Literal["mine", "theirs", "flip"]
    tops: tuple[Card, Card]  # as they lay before it


class ComputerView(Struct, frozen=True, gc=False):
    hand: Hand
    centre: tuple[Card, Card]
    deck: int
    opponent_holds: int
    seen: frozenset[Card]  # every card that has lain face up in the centre
    recent: tuple[PastMove, ...]  # the oldest first


_HIDDEN_HAND = (HIDDEN,) * 5
REMEMBERED = 14


def view(table: Table, seat: Seat | None, now: int) -> View:
    """`seat` is None for a watcher."""
    position, phase = table.position, table.phase
    open_hands = table.mode is Mode.LOCAL
    finished = phase is Phase.FINISHED
    return View(
        table.mode,
        seat,
        table.round,
        phase,
        position.tops,
        (len(position.reserves[0]), len(position.reserves[1])),
        table.flips,
        position.blocked,
        table.outcome.winner if finished else None,
        (_player(table, 0, open_hands or seat == 0), _player(table, 1, open_hands or seat == 1)),
        table.last,
        table.level if table.mode is Mode.COMPUTER else None,
        max(0, table.clock_at - now) if phase is Phase.COUNTDOWN else None,
        table.clock if finished else None,
        _guest(table),
        table.day,
        table.damaged,
        table.terms.strict,
        table.terms.hidden_start,
        table.pauses,
        _paused_by(table) if phase is Phase.PAUSED else None,
        clocks.shown(table, now) if table.terms.patience_ms else None,
        table.outcome.ended if finished else None,
        table.pace_ms,
        table.easiest.name if finished and table.easiest else None,
        table.forfeit_reason,
    )


def computer_view(table: Table, seat: Seat) -> ComputerView:
    position = table.position
    return ComputerView(
        position.hands[seat],
        position.tops,
        len(position.decks[seat]),
        sum(card is not None for card in position.hands[1 - seat]),
        frozenset(position.centre[0] + position.centre[1] + table.recycled),
        _recent(table, seat),
    )


def _recent(table: Table, seat: Seat) -> tuple[PastMove, ...]:
    """Read off the centre piles, by taking back one move after another."""
    left, right = table.position.centre
    moves = []
    for by, pile in record.latest_moves(table.record, REMEMBERED):
        left, right = left if pile == 1 else left[:-1], right if pile == 0 else right[:-1]
        moves.append(PastMove("flip" if pile is None else "mine" if by == seat else "theirs", (left[-1], right[-1])))
    return tuple(reversed(moves))


def _player(table: Table, seat: Seat, shown: bool) -> PlayerView:
    hand, deck = table.position.hands[seat], table.position.decks[seat]
    if not shown:
        hand = _HIDDEN_HAND if deck else tuple([card and HIDDEN for card in hand])
    sitter = table.sitters[seat]
    away = sitter.away if table.mode is Mode.ONLINE else None
    stalled = sitter.silent_from is not None
    return PlayerView(hand, len(deck), table.ready(seat), table.connected(seat), sitter.wants_deal, away, stalled)


def _paused_by(table: Table) -> PausedBy | None:
    return PausedBy(table.paused_by.seat, "stalled") if table.stalled and table.paused_by else table.paused_by


def _guest(table: Table) -> str | None:
    """What can be done with a room's second seat while nobody is in it."""
    if table.sitters[1].connection or table.mode is not Mode.ONLINE or table.terms.fixed:
        return None
    if table.guest_can_be_freed:
        return "freeable"
    return None if table.sitters[1].tenancy else "free"
