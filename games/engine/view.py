"""What a seat may see: the only way from a table to a client or a computer player."""

from typing import Literal

from msgspec import Struct

from . import clocks, record
from .cards import HIDDEN, Card
from .commands import Level, Why
from .head_start import HeadStart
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
    vacant: bool = False
    newcomer: bool = False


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
    head_start: HeadStart | None = None
    dealt: tuple[int, int] | None = None
    won_twice: bool = False
    fumbled: bool = False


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
    position, phase, terms = table.position, table.phase, table.terms
    open_hands = table.mode is Mode.LOCAL
    finished = phase is Phase.FINISHED
    # Whether the centre is blocked would tell a player something of its cards.
    hidden = terms.hidden_start and not table.revealed
    return View(
        mode=table.mode,
        seat=seat,
        round=table.round,
        phase=phase,
        centre=(HIDDEN, HIDDEN) if hidden else position.tops,
        reserves=(len(position.reserves[0]), len(position.reserves[1])),
        flips=table.flips,
        blocked=not hidden and position.blocked,
        winner=table.outcome.winner if finished else None,
        players=(_player(table, 0, open_hands or seat == 0), _player(table, 1, open_hands or seat == 1)),
        last=table.last,
        level=table.level if table.mode is Mode.COMPUTER else None,
        starts_in_ms=max(0, table.clock_at - now) if phase is Phase.COUNTDOWN else None,
        time_ms=table.clock if finished else None,
        guest=_guest(table),
        day=table.day,
        damaged=table.damaged,
        strict=terms.strict,
        hidden_start=terms.hidden_start,
        pauses=table.pauses,
        paused_by=table.paused_by if phase is Phase.PAUSED else None,
        clocks=clocks.shown(table, now) if terms.patience_ms else None,
        ended=table.outcome.ended if finished else None,
        pace_ms=table.pace_ms,
        easiest=table.easiest.name if finished and table.easiest else None,
        forfeit_reason=table.forfeit_reason,
        head_start=terms.head_start,
        dealt=table.dealt,
        won_twice=table.won_twice,
        fumbled=table.fumbled,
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
        if pile != 1:
            left = left[:-1]
        if pile != 0:
            right = right[:-1]
        tops = left[-1], right[-1]
        if pile is None:
            moves.append(PastMove("flip", tops))
        else:
            moves.append(PastMove("mine" if by == seat else "theirs", tops))
    return tuple(reversed(moves))


def _player(table: Table, seat: Seat, shown: bool) -> PlayerView:
    hand, deck = table.position.hands[seat], table.position.decks[seat]
    if not shown:
        hand = _HIDDEN_HAND if deck else tuple([card and HIDDEN for card in hand])
    sitter = table.sitters[seat]
    in_a_room = table.mode is Mode.ONLINE
    vacant = not (sitter.connection or sitter.tenancy) and table.between_friends
    return PlayerView(
        hand=hand,
        deck=len(deck),
        ready=table.ready(seat),
        connected=table.connected(seat),
        wants_deal=sitter.wants_deal,
        away=sitter.away if in_a_room else None,
        stalled=sitter.silent_from is not None,
        vacant=vacant,
        newcomer=sitter.newcomer and not vacant,
    )


def _guest(table: Table) -> str | None:
    """What can be done with a room's second seat while nobody is in it."""
    if table.sitters[1].connection or not table.between_friends:
        return None
    if table.guest_can_be_freed:
        return "freeable"
    return None if table.sitters[1].tenancy else "free"
