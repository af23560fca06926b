"""A table that is open in this process: its latest copy, its queue of commands, and the sockets at it."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from typing import Any, Protocol

from msgspec.structs import replace

from ..deals import dealer_for
from ..engine import saves
from ..engine.commands import Command, FreeSeat, Join, Leave, Mend, Refusal, Tick, Turn, Why
from ..engine.lifecycle import apply, next_tick, next_turn
from ..engine.position import BOTH, Seat
from ..engine.slow_connections import with_round_trip
from ..engine.stored import with_sound_record
from ..engine.table import Mode, Table
from ..limits import OverLimit
from ..ordering.base import FateUnknown, Gone, Ordering, Snapshot, Unavailable
from ..ordering.database import in_database
from . import seating
from .admission import Admission
from .connection import ConnectionState
from .counters import Counters
from .messages import Close

logger = logging.getLogger(__name__)

MOST_ALLOWANCE_MS = 400


class Socket(Protocol):
    seat: Seat | None
    join: Join
    connection_state: ConnectionState

    async def show(self, ack: str | None) -> None: ...
    async def signal(self, text: str, about: Seat | None) -> None: ...
    async def freed_seat(self, holders: list[str]) -> None: ...
    async def hang_up(self, code: Close) -> None: ...


class OpenTable:
    """The public coroutines take turns, in the order of their calls."""

    table: Table

    def __init__(self, code: str, ordering: Ordering, counters: Counters) -> None:
        self.code, self.seq, self.users, self.used_at = code, -1, 0, 0.0
        self.sockets: list[Socket] = []
        self.tasks: set[asyncio.Task[object]] = set()
        self.gone = False  # Its row has been deleted.
        self.unsettled = False  # The registry will call `settle` soon.
        self._ordering, self._counters, self._turn = ordering, counters, asyncio.Lock()
        self._news: Snapshot | None = None
        self._timer: asyncio.TimerHandle | None = None

    @property
    def loaded(self) -> bool:
        return self.seq >= 0

    @property
    def awaits_friend(self) -> bool:
        return self.table.between_friends and not all(map(self.table.connected, BOTH))

    async def refresh(self, at_least: int = 0) -> None:
        """Read the store."""
        async with self._turn:
            await self._reload(at_least)
            await self._settle()

    async def enter(self, socket: Socket, admission: Admission) -> None:
        async with self._turn:
            if not (self._ordering.is_alone and self.seq == admission.seq):
                await self._reload(admission.seq)
            await self._settle()
            if socket.seat is None and sum(each.seat is None for each in self.sockets) >= admission.most_watchers:
                raise OverLimit
            if not admission.agrees_with(self.table):
                await self._copy_seats()
            if refusal := await self._join(socket):
                await socket.hang_up(Close.SUPERSEDED if refusal is Refusal.STALE else Close.RECONNECT)
            else:
                self.sockets.append(socket)
                await socket.show(None)
                self._set_timer()

    async def leave(self, socket: Socket, why: Why) -> None:
        async with self._turn:
            self.unsettled = True
            if socket in self.sockets:
                self.sockets.remove(socket)
                self._set_timer()
                if socket.seat is not None:
                    await self._catch_up_with_time()
                    await self._judge(socket.seat, Leave(socket.join.connection, why=why))

    async def submit(
        self, seat: Seat, command: Command, sender: Socket | None = None, id_: str | None = None
    ) -> Refusal | None:
        """Judge and store a command. Unless it is refused, its sender has been answered."""
        async with self._turn:
            if sender and not self._is_seated(sender):
                await self._settle()
            elif self.table.terms.patience_ms:
                await self._catch_up_with_time()
            if isinstance(command, FreeSeat) and self.table.mode is Mode.ONLINE:
                return await self._free_seat(seat, sender, id_)
            return await self._judge(seat, command, sender, id_)

    async def overwrite(self, table: Table) -> None:
        """A browser's own copy of its save is the one that counts. A program that sits here stays connected."""
        async with self._turn:
            while True:
                after = saves.in_place_of(self.table, table)
                if await self._commit(after, after):
                    return await self._adopt(self.seq + 1, after)
                await self._reload()

    async def settle(self) -> None:
        """Bring the table into line with who is really there, and with the time."""
        async with self._turn:
            if self.loaded:
                await self._settle()

    async def copy_seats(self) -> None:
        async with self._turn:
            await self._reload()
            await self._copy_seats()

    async def hear(self, news: Snapshot) -> None:
        """Another worker has committed."""
        if news.seq <= self.seq or not self.loaded:
            return
        waiting, self._news = self._news, news
        if news.table and not self._turn.locked():
            await self._take_news()
        elif waiting is None:
            # A commit of ours is in flight. Its answer goes first, and other tables' news does not wait.
            self.in_background(self._take_news())

    def signal(self, text: str, about: Seat | None = None) -> None:
        """Send a message that is not stored to the table's sockets, on every worker."""
        self.in_background(self.pass_on(text, about))
        self.in_background(self._ordering.tell_others(self.code, ("signal", self.code, text, about)))

    async def pass_on(self, text: str, about: Seat | None) -> None:
        for socket in self.sockets:
            await socket.signal(text, about)

    def close(self) -> None:
        """From now on its clocks are watched by their stored due time."""
        self._stop_timer()
        self.in_background(self._ordering.release(self.code))

    def in_background(self, work: Coroutine[Any, Any, object]) -> None:
        """Start work that nobody waits for. If the store is down, the table is settled later."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        self.unsettled |= isinstance(error, Unavailable)
        if error and not isinstance(error, Unavailable | Gone):
            logger.error("Work on a table failed", exc_info=error)

    async def _take_news(self) -> None:
        async with self._turn:
            news, self._news = self._news, None
            if news and news.seq > self.seq:
                await (self._adopt(news.seq, news.table) if news.table else self._reload())

    async def _judge(
        self, seat: Seat, command: Command, sender: Socket | None = None, id_: str | None = None
    ) -> Refusal | None:
        while sender is None or sender in self.sockets:
            before = self.table
            after = apply(before, seat, command, self._ordering.now(), self._dealer)
            if not isinstance(after, Refusal) and after is not before:
                if sender and sender.join.signals and after.record is not before.record:
                    after = with_round_trip(after, seat, round(sender.connection_state.round_trip * 1000))
                if await self._commit(before, after):
                    await self._adopt(self.seq + 1, after, sender, id_)
                    return None
                await self._reload()
                continue
            # This copy may be old, and only the store can say that the answer is no.
            try:
                if await self._reload():
                    continue
            except Unavailable:
                if after is not Refusal.NOT_ALLOWED:
                    raise
            if isinstance(after, Refusal):
                return after
            if sender:
                await sender.show(id_)
            break
        return None

    async def _commit(self, before: Table, after: Table) -> bool:
        ordering, started = self._ordering, time.perf_counter()
        try:
            won = await ordering.commit(self.code, self.seq, before, after)
        except Unavailable as error:
            ordering.last_failure, ordering.up_since = error, ordering.now()
            raise
        ordering.last_failure = None
        self._counters.count_commit(time.perf_counter() - started)
        self._counters.moves += won and after.record is not before.record and after.round == before.round
        return won

    async def _reload(self, at_least: int = 0) -> bool:
        """Returns whether the table had moved on."""
        try:
            seq, table = await self._ordering.load(self.code, max(self.seq, at_least))
            if seq == self.seq:
                return False
            table = table or await in_database(seating.stand_in_for, self.code)
        except Gone:
            self.gone = True
            for socket in self.sockets[:]:
                await self._dismiss(socket, Close.NO_TABLE)
            raise
        if not self.loaded:
            table, self._dealer = with_sound_record(table), dealer_for(table.day)
        await self._adopt(seq, table)
        return True

    async def _adopt(self, seq: int, table: Table, sender: Socket | None = None, id_: str | None = None) -> None:
        seats_changed = not self.loaded or table.sitters != self.table.sitters
        self.seq, self.table = seq, table
        if seats_changed:
            for socket in self.sockets[:]:
                holder = "" if socket.seat is None else table.sitters[socket.seat].connection
                if holder not in ("", socket.join.connection):
                    await self._dismiss(socket, Close.SUPERSEDED)
            if not all(map(self._is_seated, self.sockets)):
                self.in_background(self.settle())
            self.unsettled = True
        # The opponent comes first, since the mover's page has already drawn the move.
        for socket in self.sockets:
            if socket is not sender:
                await socket.show(None)
        if sender:
            await sender.show(id_)
        self._set_timer()

    async def _dismiss(self, socket: Socket, code: Close) -> None:
        self.sockets.remove(socket)
        self._set_timer()
        await socket.hang_up(code)

    def _is_seated(self, socket: Socket) -> bool:
        return socket.seat is None or self.table.sitters[socket.seat].connection == socket.join.connection

    async def _join(self, socket: Socket) -> Refusal | None:
        if socket.seat is None:
            return None
        join = replace(socket.join, since=self._ordering.now(socket.join.since / 1000))
        holder = self.table.sitters[socket.seat].connection
        if holder and not await self._ordering.goes_on_renewing(_worker_of(holder)):
            join = replace(join, why="restart")
        # A socket that closed while it waited must not oust a living one.
        return Refusal.NOT_ALLOWED if socket.connection_state.gone else await self._judge(socket.seat, join)

    async def _copy_seats(self, sender: Socket | None = None, id_: str | None = None) -> None:
        """The table has a copy of its Seat rows' ids, so that a freed seat and a join to it fall in one order."""
        known = self.table.tenancies
        await self._judge(0, Mend(known, *await in_database(seating.seats_and_terms, self.code)), sender, id_)

    async def _free_seat(self, seat: Seat, sender: Socket | None, id_: str | None) -> Refusal | None:
        """The table says whether it may be done, and the database does it."""
        if seat == 0:
            await self._copy_seats()
        if isinstance(refusal := apply(self.table, seat, FreeSeat(), 0, self._dealer), Refusal):
            return refusal
        try:
            holders = await in_database(seating.free_seat, self.code, self.table.sitters[1].tenancy)
            if sender:
                await sender.freed_seat(holders)
            await self._copy_seats(sender, id_)
        except Unavailable as error:
            raise FateUnknown(error.reason, error.store) from error
        return None

    async def _settle(self) -> None:
        """Every step is a command that any worker may submit, and that does nothing the second time."""
        for seat in self.table.owners:
            connection = self.table.sitters[seat].connection
            if connection and not await self._is_open(connection):
                await self._judge(seat, Leave(connection, lapsed=True))
        await self._catch_up_with_time()
        for socket in self.sockets[:]:
            # The table may have lost a socket that is still here, to a lapsed lease or a restore from the checkpoint.
            if socket in self.sockets and not self._is_seated(socket) and await self._join(socket):
                await self._dismiss(socket, Close.RECONNECT)
        if (due := self._computers_turn()) is not None and due <= self._ordering.now():
            # Its card reaches the person late, and their answer arrives late, so it waits that much longer.
            state = self.sockets[0].connection_state
            await self._judge(1, Turn(min(round(state.round_trip * 1000), MOST_ALLOWANCE_MS)))
            state.measure()
        self._set_timer()

    async def _is_open(self, connection: str) -> bool:
        if _worker_of(connection) == self._ordering.worker:
            return any(socket.join.connection == connection for socket in self.sockets)
        return await self._ordering.has_lease(_worker_of(connection))

    async def _catch_up_with_time(self) -> None:
        self._ordering.notice_stall()
        up_since = self._ordering.up_since
        if (due := next_tick(self.table, up_since)) is not None and due <= self._ordering.now():
            await self._judge(0, Tick(up_since))

    def _computers_turn(self) -> int | None:
        """It plays in the process that holds the person's socket."""
        return next_turn(self.table) if self.sockets and self._is_seated(self.sockets[0]) else None

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _set_timer(self) -> None:
        self._stop_timer()
        if self.sockets or (self.table.terms.patience_ms and not self.gone):
            due = self._computers_turn() if self.table.mode is Mode.COMPUTER else None
            if due is not None or (due := next_tick(self.table, self._ordering.up_since)) is not None:
                wait = max(due - self._ordering.now() + 1, 1) / 1000
                self._timer = asyncio.get_running_loop().call_later(wait, lambda: self.in_background(self.settle()))


def _worker_of(connection: str) -> str:
    return connection.partition(".")[0]
