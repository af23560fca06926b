"""A table that is open in this process: its latest copy, its queue, and the sockets at it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, Protocol

from msgspec.structs import replace

from ..deals import dealer_for
from ..engine.commands import Command, FreeSeat, Join, Leave, Mend, Refusal, Tick, Turn, Why
from ..engine.lifecycle import apply, next_tick, next_turn
from ..engine.position import BOTH, Seat
from ..engine.stored import with_sound_record
from ..engine.table import Mode, Table
from ..engine.terms import Terms
from ..ordering.base import FateUnknown, Gone, Ordering, Snapshot, Unavailable
from ..ordering.checkpoints import EPOCH_SHIFT
from ..ordering.database import in_database
from . import seating
from .admission import Admission
from .connection import Link
from .messages import Close

MOST_ALLOWANCE_MS = 400


class Socket(Protocol):
    seat: Seat | None
    join: Join
    link: Link

    async def show(self, live: "LiveTable", ack: str | None) -> None: ...
    async def signal(self, text: str, about: Seat | None) -> None: ...
    async def hang_up(self, code: Close) -> None: ...


class House(Protocol):
    """What a table needs from the process that has it open."""

    ordering: Ordering
    unsettled: set["LiveTable"]

    async def commit(self, live: "LiveTable", before: Table, after: Table) -> bool: ...
    async def is_elsewhere(self, connection: str) -> bool: ...
    async def answers(self, connection: str) -> bool: ...
    def spawn(self, live: "LiveTable", work: Coroutine[Any, Any, object]) -> None: ...


class LiveTable:
    """Public methods take turns, in the order of their calls."""

    table: Table

    def __init__(self, house: House, code: str, mode: Mode, day: str, terms: Terms) -> None:
        self.house, self.code, self.mode, self.day, self.terms = house, code, mode, day, terms
        self.seq = -1
        self.users = 0
        self.sockets: list[Socket] = []
        self.seats_in_doubt = False  # the database may know better who holds them
        self._ordering, self._dealer = house.ordering, dealer_for(day)
        self._turn = asyncio.Lock()
        self._news: Snapshot | None = None
        self._timer: asyncio.TimerHandle | None = None

    async def refresh(self, at_least: int = 0) -> None:
        """Read the store."""
        async with self._turn:
            await self._reload(at_least)
            await self._settle()

    async def enter(self, socket: Socket, admission: Admission) -> None:
        async with self._turn:
            try:
                await self._reload(admission.seq)
                self.seats_in_doubt |= not self._agrees_with(admission)
                await self._settle()
                refusal = await self._join(socket)
            except Unavailable:
                # The visitor may have been given a seat that the table has not heard of.
                self.seats_in_doubt = True
                raise
            if refusal:
                await socket.hang_up(Close.SUPERSEDED if refusal is Refusal.STALE else Close.RECONNECT)
            else:
                self.sockets.append(socket)
                await socket.show(self, None)
                self._keep_time()

    async def watch(self, socket: Socket) -> None:
        """For something within the server, which needs no admission."""
        await self.refresh()
        self.sockets.append(socket)
        self._keep_time()

    async def leave(self, socket: Socket, why: Why) -> None:
        async with self._turn:
            if socket in self.sockets:
                self.sockets.remove(socket)
                self._keep_time()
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
            if isinstance(command, FreeSeat) and self.mode is Mode.ONLINE:
                return await self._free_seat(seat, sender, id_)
            return await self._judge(seat, command, sender, id_)

    async def overwrite(self, table: Table) -> None:
        """A browser's own copy of its save is the one that counts. A program that sits here stays connected."""
        async with self._turn:
            while True:
                await self._reload()
                sitter = replace(self.table.sitters[0], browser=table.sitters[0].browser, ready=False)
                after = replace(table, sitters=(sitter, table.sitters[1]))
                if await self.house.commit(self, after, after):
                    return await self._adopt(Snapshot(self.seq + 1, after))

    async def settle(self) -> None:
        """Bring the table into line with who is really there, and with the time."""
        async with self._turn:
            await self._settle()

    async def hear(self, news: Snapshot) -> None:
        """Another worker has committed."""
        if news.seq <= self.seq or self.seq < 0:
            return
        waiting, self._news = self._news, news
        if not self._turn.locked():
            await self._take_news()
        elif waiting is None:
            # A commit of ours is in flight. Its answer goes first, and other tables' news does not wait.
            self.house.spawn(self, self._take_news())

    def close(self) -> None:
        self.sockets.clear()
        self._keep_time()

    async def _take_news(self) -> None:
        async with self._turn:
            news, self._news = self._news, None
            if news and news.seq > self.seq:
                await self._adopt(news)

    async def _judge(
        self, seat: Seat, command: Command, sender: Socket | None = None, id_: str | None = None
    ) -> Refusal | None:
        while sender is None or sender in self.sockets:
            before = self.table
            after = apply(before, seat, command, self._ordering.now(), self._dealer)
            if not isinstance(after, Refusal) and after is not before:
                if await self.house.commit(self, before, after):
                    await self._adopt(Snapshot(self.seq + 1, after), sender, id_)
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
                await sender.show(self, id_)
            break
        return None

    async def _reload(self, at_least: int = 0) -> bool:
        """Whether the table had moved on."""
        try:
            snapshot = await self._ordering.load(self.code, max(self.seq, at_least))
        except Gone:
            for socket in self.sockets[:]:
                await self._dismiss(socket, Close.NO_TABLE)
            raise
        if snapshot.seq == self.seq:
            return False
        if self.seq < 0 and snapshot.table:
            snapshot = Snapshot(snapshot.seq, with_sound_record(snapshot.table))
        await self._adopt(snapshot)
        return True

    async def _adopt(self, snapshot: Snapshot, sender: Socket | None = None, id_: str | None = None) -> None:
        table = snapshot.table or await in_database(seating.stand_in_for, self.code)
        seats_changed = self.seq < 0 or table.sitters != self.table.sitters
        if self.seq >= 0 and (snapshot.table is None or snapshot.seq >> EPOCH_SHIFT != self.seq >> EPOCH_SHIFT):
            self.seats_in_doubt = True
        self.seq, self.table = snapshot.seq, table
        if seats_changed:
            for socket in self.sockets[:]:
                holder = "" if socket.seat is None else table.sitters[socket.seat].connection
                if holder not in ("", socket.join.connection):
                    await self._dismiss(socket, Close.SUPERSEDED)
            if not all(map(self._is_seated, self.sockets)):
                self.house.spawn(self, self.settle())
            self.house.unsettled.add(self)
        # The opponent first: the mover's page has already drawn the move.
        for socket in self.sockets:
            if socket is not sender:
                await socket.show(self, None)
        if sender:
            await sender.show(self, id_)
        self._keep_time()

    async def _dismiss(self, socket: Socket, code: Close) -> None:
        self.sockets.remove(socket)
        self._keep_time()
        await socket.hang_up(code)

    def _is_seated(self, socket: Socket) -> bool:
        return socket.seat is None or self.table.sitters[socket.seat].connection == socket.join.connection

    async def _join(self, socket: Socket) -> Refusal | None:
        if socket.seat is None:
            return None
        join = replace(socket.join, since=self._ordering.now(socket.join.since / 1000))
        if (holder := self.table.sitters[socket.seat].connection) and not await self.house.answers(holder):
            join = replace(join, why="restart")
        # A socket that closed while it waited must not oust a living one.
        return Refusal.NOT_ALLOWED if socket.link.gone else await self._judge(socket.seat, join)

    def _agrees_with(self, admission: Admission) -> bool:
        """Or will, once the visitor has joined."""
        for seat, sitter, holder in zip(BOTH, self.table.sitters, admission.holders, strict=True):
            first_time = seat == admission.seat and not sitter.tenancy and sitter.evicted < holder.tenancy
            if sitter.tenancy != holder.tenancy and not first_time:
                return False
        return self.table.terms.fixed or not self.terms.fixed

    async def _mend(self, sender: Socket | None = None, id_: str | None = None) -> None:
        known = self.table.tenancies
        await self._judge(0, Mend(known, await in_database(seating.tenancies, self.code), self.terms), sender, id_)
        self.seats_in_doubt = False

    async def _free_seat(self, seat: Seat, sender: Socket | None, id_: str | None) -> Refusal | None:
        """The table says whether it may be done, and the database does it."""
        if seat == 0:
            await self._mend()
        if isinstance(refusal := apply(self.table, seat, FreeSeat(), 0, self._dealer), Refusal):
            return refusal
        self.seats_in_doubt = True
        try:
            await in_database(seating.free_seat, self.code, self.table.sitters[1].tenancy)
            await self._mend(sender, id_)
        except Unavailable as error:
            raise FateUnknown(*error.args) from None
        return None

    async def _settle(self) -> None:
        """Every step is a command that any worker may submit, and that does nothing the second time."""
        if self.seq < 0:
            return
        for seat in self.table.owners:
            connection = self.table.sitters[seat].connection
            here = any(socket.join.connection == connection for socket in self.sockets)
            if connection and not here and not await self.house.is_elsewhere(connection):
                await self._judge(seat, Leave(connection, lapsed=True))
        await self._catch_up_with_time()
        for socket in self.sockets[:]:
            # Still here, though the table has lost it: a lapsed lease, or a restore from the checkpoint.
            if socket in self.sockets and not self._is_seated(socket) and await self._join(socket):
                await self._dismiss(socket, Close.RECONNECT)
        if (due := self._computers_turn()) is not None and due <= self._ordering.now():
            # Its card reaches the person late, and their answer arrives late: it waits that much longer.
            link = self.sockets[0].link
            await self._judge(1, Turn(min(round(link.round_trip * 1000), MOST_ALLOWANCE_MS)))
            link.measure()
        self._keep_time()
        if self.seats_in_doubt and self.mode is Mode.ONLINE:
            await self._mend()

    async def _catch_up_with_time(self) -> None:
        self._ordering.notice_stall()
        up_since = self._ordering.up_since
        if (due := next_tick(self.table, up_since)) is not None and due <= self._ordering.now():
            await self._judge(0, Tick(up_since))

    def _computers_turn(self) -> int | None:
        """It plays in the process that holds the person's socket."""
        return next_turn(self.table) if self.sockets and self._is_seated(self.sockets[0]) else None

    def _keep_time(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self.sockets:
            due = self._computers_turn() if self.mode is Mode.COMPUTER else None
            if due is not None or (due := next_tick(self.table, self._ordering.up_since)) is not None:
                wait = max(due - self._ordering.now() + 1, 1) / 1000
                self._timer = asyncio.get_running_loop().call_later(wait, lambda: self.house.spawn(self, self.settle()))
