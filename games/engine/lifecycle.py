"""How a command changes a table. `apply` returns the same object when there is nothing to do."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from . import record, rules
from .cards import Card, Shuffle, Stack
from .commands import (
    Command,
    Flip,
    FreeSeat,
    Join,
    KeepDeal,
    Leave,
    NewDeal,
    Pause,
    Play,
    Ready,
    Refusal,
    SetLevel,
    Start,
)
from .position import BOTH, OTHER, Pile, Seat, deal, with_side
from .table import UNDER_WAY, Change, Mode, Phase, Sitter, Table, new_table


class Dealer(NamedTuple):
    """What the rules need from outside, besides the time."""

    shuffle: Shuffle
    countdown_ms: int


def apply(table: Table, seat: Seat, command: Command, now: int, dealer: Dealer) -> Table | Refusal:
    match command:
        case Play():
            return _play(table, seat, command, now)
        case Flip():
            return _flip(table, seat, command, now, dealer.shuffle)
        case Ready():
            return _ready(table, seat, command.seat, now, dealer.countdown_ms)
        case Start():
            due = table.phase is Phase.COUNTDOWN and now >= table.clock_at
            return _started(table, now) if due else table
        case Pause():
            return _paused(table, now, Change("pause", seat)) if table.phase in UNDER_WAY else table
        case NewDeal():
            return _new_deal(table, seat, command.round, dealer.shuffle)
        case KeepDeal():
            first, second = (replace(sitter, wants_deal=False) for sitter in table.sitters)
            return _seated(table, (first, second), Change("keep_deal", seat))
        case SetLevel():
            if table.mode is not Mode.COMPUTER or table.day:
                return Refusal.NOT_ALLOWED
            same = command.level is table.level
            return table if same else replace(table, level=command.level, last=Change("level", seat))
        case FreeSeat():
            if seat != 0 or not table.guest_can_be_freed:
                return Refusal.NOT_ALLOWED
            free = Sitter(evicted=table.sitters[1].tenancy)
            return _seated(table, (table.sitters[0], free), Change("free_seat", seat))
        case Join():
            return _join(table, seat, command)
        case Leave():
            if table.sitters[seat].connection != command.connection:
                return table
            return _dropped(table, seat, table.clock_at if command.lapsed else now)


def deserted(table: Table) -> Table:
    """The table with everyone gone, as it comes back from a checkpoint."""
    for seat in table.owners:
        if table.sitters[seat].connection:
            table = _dropped(table, seat, table.clock_at)
    return table


def _play(table: Table, seat: Seat, command: Play, now: int) -> Table | Refusal:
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
    clock = _clock(table, now)
    return replace(
        table,
        position=position,
        phase=Phase.FINISHED if position.over else Phase.PLAYING,
        record=record.with_play(table.record, clock, seat, card, pile),
        clock=clock,
        clock_at=now,
        last=Change("play", seat, card, pile),
        played=True,
    )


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
    clock = _clock(table, now)
    return replace(
        table,
        position=position,
        phase=Phase.FINISHED if position.over else Phase.PLAYING,
        flips=table.flips + 1,
        recycled=tuple(sorted({*table.recycled, *rules.buried(table.position)})) if refill else table.recycled,
        record=record.with_flip(table.record, clock, seat, refill),
        clock=clock,
        clock_at=now,
        last=Change("flip", seat),
        played=True,
    )


def _ready(table: Table, seat: Seat, named: Seat | None, now: int, countdown_ms: int) -> Table | Refusal:
    seats: tuple[Seat, ...] = (seat,)
    if table.mode is Mode.LOCAL:
        seats = BOTH if named is None else (named,)
    elif named not in (None, seat):
        return Refusal.NOT_ALLOWED
    if table.phase not in (Phase.WAITING, Phase.PAUSED) or table.damaged:
        return table
    sitters = table.sitters
    for each in seats:
        sitters = with_side(sitters, each, replace(sitters[each], ready=True, ever_ready=True))
    table = _seated(table, sitters, Change("ready", seats[0]))
    if not all(table.ready(each) and table.connected(each) for each in BOTH):
        return table
    if countdown_ms == 0:
        return _started(table, now)
    return replace(table, phase=Phase.COUNTDOWN, clock_at=now + countdown_ms)


def _new_deal(table: Table, seat: Seat, round_: int, shuffle: Shuffle) -> Table | Refusal:
    if table.day and not table.damaged:
        return Refusal.NOT_ALLOWED
    if round_ != table.round:
        return Refusal.STALE
    if table.mode is Mode.ONLINE and not (table.sitters[OTHER[seat]].wants_deal or table.damaged):
        asking = replace(table.sitters[seat], wants_deal=True)
        return _seated(table, with_side(table.sitters, seat, asking), Change("ask_deal", seat))
    first, second = (replace(sitter, ready=False, wants_deal=False) for sitter in table.sitters)
    fresh = new_table(table.mode, table.position if table.day else deal(shuffle), table.level, table.day)
    return replace(fresh, sitters=(first, second), round=round_ + 1, played=table.played, last=Change("new_deal", seat))


def _join(table: Table, seat: Seat, command: Join) -> Table | Refusal:
    sitter = table.sitters[seat]
    if 0 < command.tenancy <= sitter.evicted:
        return Refusal.NOT_ALLOWED
    if sitter.connection == command.connection:
        return table
    if sitter.connection:
        table = _dropped(table, seat, table.clock_at)
    sitter = replace(
        table.sitters[seat], connection=command.connection, browser=command.browser, tenancy=command.tenancy
    )
    return _seated(table, with_side(table.sitters, seat, sitter), Change("join", seat))


def _dropped(table: Table, seat: Seat, now: int) -> Table:
    change = Change("leave", seat)
    if table.phase in UNDER_WAY:
        table = _paused(table, now, change)
    sitters = table.sitters
    for each in BOTH if table.mode is Mode.LOCAL else (seat,):
        sitters = with_side(sitters, each, replace(sitters[each], connection="", ready=False, wants_deal=False))
    return _seated(table, sitters, change)


def _started(table: Table, now: int) -> Table:
    phase = Phase.FINISHED if table.position.over else Phase.PLAYING
    return replace(table, phase=phase, clock_at=now, last=Change("start"))


def _paused(table: Table, now: int, change: Change) -> Table:
    first, second = (replace(sitter, ready=False) for sitter in table.sitters)
    clock = _clock(table, now) if table.phase is Phase.PLAYING else table.clock
    return replace(table, phase=Phase.PAUSED, sitters=(first, second), clock=clock, last=change)


def _seated(table: Table, sitters: tuple[Sitter, Sitter], change: Change) -> Table:
    return table if sitters == table.sitters else replace(table, sitters=sitters, last=change)


def _clock(table: Table, now: int) -> int:
    # Two machines' clocks may disagree; time in a round never runs backwards.
    return table.clock + max(0, now - table.clock_at)
