"""How a command changes a table. `apply` returns the same object when there is nothing to do."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from . import clocks, presence, record, rules, slow_connections, switches
from .cards import Card, Shuffle, Stack
from .commands import (
    CallOff,
    Command,
    Flip,
    Forfeit,
    FreeSeat,
    Fumbled,
    Join,
    KeepDeal,
    Leave,
    Mend,
    NewDeal,
    Pause,
    Play,
    Ready,
    Refusal,
    Resign,
    SetHeadStart,
    SetLevel,
    SetStrict,
    Stall,
    Tick,
    Turn,
    Why,
)
from .computer import PLAYERS, pace_of
from .phases import counting_down, dealt, decided, facing_computer, paused, seated, started, without_requests
from .position import BOTH, OTHER, Pile, Seat, deal, with_side
from .table import BEFORE_PLAY, NOT_BEGUN, UNDER_WAY, Change, Mode, Opponent, Outcome, PausedBy, Phase, Table
from .view import computer_view

DRAW_SHOWN_MS = 3000  # before a table that needs a result is dealt again
TIMER_SLACK_MS = 20
_PAGES_REASONS: tuple[Why, ...] = ("hidden", "left")  # for a pause


class Dealer(NamedTuple):
    """What the rules need from outside, besides the time."""

    shuffle: Shuffle
    countdown_ms: int


def apply(table: Table, seat: Seat, command: Command, now: int, dealer: Dealer) -> Table | Refusal:
    after = _changed(table, seat, command, now, dealer)
    if isinstance(after, Refusal) or after is table:
        return after
    if after.phase is Phase.FINISHED and table.phase is not Phase.FINISHED:
        after = switches.after_round(replace(after, sitters=without_requests(after)))
    if not after.terms.patience_ms:
        return after
    match command:
        case Tick() if clocks.ran_through_fault(table, command.up_since):
            return clocks.afresh(after, now)
        case Leave(lapsed=True) | Leave(why="restart") | Join(why="restart"):
            return clocks.afresh(after, now)
    return clocks.follow(table, after, now)


def next_tick(table: Table, up_since: int = 0) -> int | None:
    """When a Tick will next have something to do."""
    if table.phase is Phase.COUNTDOWN:
        return table.clock_at
    if table.phase is Phase.FINISHED:
        return table.clock_at + DRAW_SHOWN_MS if _will_be_dealt_again(table) else None
    if not table.terms.patience_ms:
        return None
    return 0 if clocks.ran_through_fault(table, up_since) else clocks.deadline(table)


def next_turn(table: Table) -> int | None:
    """When the computer will play, unless the table changes first."""
    if table.mode is Mode.COMPUTER and table.phase is Phase.PLAYING and table.position.can_play(1):
        return table.clock_at + table.beat - table.clock
    return None


def deserted(table: Table) -> Table:
    """The table with everyone gone, as it comes back from a checkpoint."""
    for seat in table.owners:
        if table.sitters[seat].connection:
            table = presence.dropped(table, seat, table.clock_at, "restored")
            if table.phase is Phase.PAUSED:
                table = replace(table, paused_by=PausedBy(None, "restored"))
    return clocks.afresh(table, 0)


def _will_be_dealt_again(table: Table) -> bool:
    return table.terms.decisive and table.outcome.ended == "draw"


def _changed(table: Table, seat: Seat, command: Command, now: int, dealer: Dealer) -> Table | Refusal:
    match command:
        case Play():
            return _play(table, seat, command, now)
        case Flip():
            return _flip(table, seat, command, now, dealer.shuffle)
        case Turn():
            return _turn(table, now, command.allowance_ms)
        case Ready():
            return _ready(table, seat, command.seat, now, dealer.countdown_ms)
        case Tick():
            return _tick(table, command.up_since, now, dealer.shuffle)
        case Pause():
            return _pause(table, seat, command, now)
        case NewDeal():
            return _new_deal(table, seat, command.round, dealer.shuffle)
        case KeepDeal():
            return seated(table, without_requests(table), Change("keep_deal", seat))
        case SetLevel():
            return _set_level(table, seat, command)
        case SetStrict():
            return switches.set_strict(table, seat, command.on)
        case SetHeadStart():
            return switches.set_head_start(table, seat, command.on)
        case Fumbled():
            return switches.note_fumbles(table, command.round)
        case Resign():
            return _resign(table, seat, command.round, now)
        case Forfeit():
            if table.phase is Phase.FINISHED:
                return table
            return decided(table, now, Outcome("forfeit", OTHER[seat], command.reason))
        case CallOff():
            if table.phase is Phase.FINISHED and not _will_be_dealt_again(table):
                return table
            return decided(table, now, Outcome("called_off", None))
        case Stall():
            return slow_connections.stall(table, seat, command, now, dealer.countdown_ms)
        case FreeSeat():
            return presence.free_seat(table, seat)
        case Join():
            return presence.join(table, seat, command, now)
        case Leave():
            return presence.leave(table, seat, command, now)
        case Mend():
            return presence.mend(table, command, now)


def _play(table: Table, seat: Seat, command: Play, now: int, allowance_ms: int = 0) -> Table | Refusal:
    if command.round != table.round:
        return Refusal.STALE
    if table.phase is not Phase.PLAYING:
        return Refusal.NOT_PLAYING
    card = command.card
    if table.mode is Mode.LOCAL and card in table.position.hands[1]:
        seat = 1
    position = rules.play(table.position, seat, card, command.pile)
    if isinstance(position, Refusal):
        return position
    pile: Pile = 0 if position.centre[0][-1] == card else 1
    clock = table.clock_on(now)
    return replace(
        table,
        position=position,
        phase=Phase.FINISHED if position.over else Phase.PLAYING,
        record=record.with_play(table.record, clock, seat, card, pile),
        clock=clock,
        clock_at=now,
        beat=_beat(table, seat, clock) + allowance_ms if table.mode is Mode.COMPUTER else 0,
        last=Change("play", seat, card, pile),
        played=True,
    )


def _turn(table: Table, now: int, allowance_ms: int) -> Table | Refusal:
    due = next_turn(table)
    if due is None or now < due:
        return table
    choice = PLAYERS[table.level](computer_view(table, 1))
    return _play(table, 1, Play(table.round, *choice), now, allowance_ms) if choice else table


def _beat(table: Table, mover: Seat, clock: int) -> int:
    """The computer's next turn, after a play at `table`."""
    pace = pace_of(table.opponent)
    if mover == 1:
        # Counted from when it was due, so lateness does not add up; a long stall is not made good.
        return max(table.beat, clock - TIMER_SLACK_MS) + pace
    if table.position.can_play(1) or table.beat > clock:
        return table.beat
    # Its turns have been passing with no card to lay.
    return clock + pace - (clock - table.beat) % pace


def _flip(table: Table, seat: Seat, command: Flip, now: int, shuffle: Shuffle) -> Table | Refusal:
    if command.round != table.round or command.flips != table.flips:
        return Refusal.STALE
    if table.phase is not Phase.PLAYING:
        return Refusal.NOT_PLAYING
    refill: Stack = ()

    def noted_shuffle(cards: Sequence[Card]) -> Stack:
        nonlocal refill
        refill = shuffle(cards)
        return refill

    position = rules.flip(table.position, noted_shuffle)
    if isinstance(position, Refusal):
        return position
    clock = table.clock_on(now)
    return replace(
        table,
        position=position,
        phase=Phase.FINISHED if position.over else Phase.PLAYING,
        flips=table.flips + 1,
        recycled=tuple(sorted({*table.recycled, *rules.buried(table.position)})) if refill else table.recycled,
        record=record.with_flip(table.record, clock, seat, refill),
        clock=clock,
        clock_at=now,
        beat=clock + pace_of(table.opponent) if table.mode is Mode.COMPUTER else 0,
        last=Change("flip", seat),
        played=True,
    )


def _ready(table: Table, seat: Seat, named: Seat | None, now: int, countdown_ms: int) -> Table | Refusal:
    seats: tuple[Seat, ...] = (seat,)
    if table.mode is Mode.LOCAL:
        seats = BOTH if named is None else (named,)
    elif named not in (None, seat):
        return Refusal.NOT_ALLOWED
    if table.phase not in BEFORE_PLAY or table.damaged:
        return table
    sitters = table.sitters
    for each in seats:
        sitters = with_side(sitters, each, replace(sitters[each], ready=True, ever_ready=True))
    table = seated(table, sitters, Change("ready", seats[0]))
    if not all(table.ready(each) and table.connected(each) for each in BOTH):
        return table
    return counting_down(table, now, countdown_ms)


def _pause(table: Table, seat: Seat, command: Pause, now: int) -> Table:
    if table.phase not in UNDER_WAY and not table.stalled:
        return table
    why: Why = next((known for known in _PAGES_REASONS if known == command.why), "pause")
    return paused(table, now, Change("pause", seat), why)


def _tick(table: Table, up_since: int, now: int, shuffle: Shuffle) -> Table:
    due = next_tick(table, up_since)
    if due is None or now < due:
        return table
    if table.phase is Phase.COUNTDOWN:
        return started(table, now)
    if table.phase is Phase.FINISHED:
        return dealt(table, deal(shuffle), None)
    if not clocks.ran_through_fault(table, up_since):
        return decided(table, due, clocks.verdict(table, due))
    if table.phase is Phase.PLAYING:
        return paused(table, table.clock_at, Change("pause"), "restart")
    return clocks.afresh(table, now)


def _new_deal(table: Table, seat: Seat, round_: int, shuffle: Shuffle) -> Table | Refusal:
    if table.terms.one_round and not table.damaged:
        return Refusal.NOT_ALLOWED
    if round_ != table.round:
        return Refusal.STALE
    if table.mode is Mode.ONLINE and not (table.sitters[OTHER[seat]].wants_deal or table.damaged):
        asking = replace(table.sitters[seat], wants_deal=True)
        return seated(table, with_side(table.sitters, seat, asking), Change("ask_deal", seat))
    return dealt(table, table.position if table.day else deal(shuffle), seat)


def _set_level(table: Table, seat: Seat, command: SetLevel) -> Table | Refusal:
    if table.mode is not Mode.COMPUTER or table.terms.one_round:
        return Refusal.NOT_ALLOWED
    if Opponent(command.level, command.pace_ms) == table.opponent:
        return table
    table = replace(table, level=command.level, pace_ms=command.pace_ms, last=Change("level", seat))
    return facing_computer(table) if table.phase is Phase.PLAYING else table


def _resign(table: Table, seat: Seat, round_: int, now: int) -> Table | Refusal:
    if table.mode is not Mode.ONLINE:
        return Refusal.NOT_ALLOWED
    if round_ != table.round:
        return Refusal.STALE
    if table.phase in NOT_BEGUN:
        return Refusal.NOT_PLAYING
    return decided(table, now, Outcome("resign", OTHER[seat]), seat)
