"""A table that is open in this process: its latest copy, its queue, and the sockets at it."""

import asyncio
import time
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from ..deals import fresh_table
from ..engine.commands import Command, Join, Leave, Refusal, Start
from ..engine.lifecycle import apply
from ..engine.position import Seat
from ..engine.table import UNDER_WAY, Mode, Phase, Table
from ..engine.view import view
from ..ordering.base import Gone, Snapshot, Unavailable
from ..ordering.replays import replay_id
from . import messages
from .computer_clock import ComputerClock
from .link import Link
from .messages import Close

if TYPE_CHECKING:
    from .hall import Hall


class Socket(Protocol):
    seat: Seat | None
    join: Join
    link: Link
    wants_nudges: bool

    async def say(self, text: str) -> None: ...
    async def hang_up(self, code: Close) -> None: ...


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class LiveTable:
    """Public methods take turns, in the order of their calls."""

    table: Table

    def __init__(self, hall: "Hall", code: str, mode: Mode, day: str) -> None:
        self.hall, self.code, self.mode, self.day = hall, code, mode, day
        self.seq = -1
        self.users = 0
        self.sockets: list[Socket] = []
        self._turn = asyncio.Lock()
        self._news: Snapshot | None = None
        self._countdown: asyncio.TimerHandle | None = None
        self._computer = ComputerClock(self) if mode is Mode.COMPUTER else None

    async def refresh(self, at_least: int = 0) -> None:
        """Read the store."""
        async with self._turn:
            await self._reload(at_least)
            await self._settle()

    async def enter(self, socket: Socket) -> None:
        async with self._turn:
            if socket.seat is not None and await self._judge(socket.seat, socket.join):
                raise Unavailable("the seat was freed meanwhile")
            self.sockets.append(socket)
            await self._show(socket, None)
            self._keep_time()

    async def leave(self, socket: Socket) -> None:
        async with self._turn:
            if socket in self.sockets:
                self.sockets.remove(socket)
                self._keep_time()
                if socket.seat is not None:
                    await self._judge(socket.seat, Leave(socket.join.connection))

    async def submit(
        self, seat: Seat, command: Command, sender: Socket | None = None, id_: str | None = None
    ) -> Refusal | None:
        """Judge and store a command. Unless it is refused, its sender has been answered."""
        async with self._turn:
            if sender and not self._is_seated(sender):
                await self._settle()
            return await self._judge(seat, command, sender, id_)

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
            self.hall.spawn(self, self._take_news())

    async def nudge(self) -> None:
        """A flip was refused, so somebody has overlooked a card."""
        for socket in self.sockets:
            if socket.wants_nudges:
                await socket.say(messages.NUDGE)

    def close(self) -> None:
        self.sockets.clear()
        if self._countdown:
            self._countdown.cancel()
        if self._computer:
            self._computer.stop()
            self._computer = None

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
            after = apply(before, seat, command, now_ms(), self.hall.dealer)
            if not isinstance(after, Refusal) and after is not before:
                if await self.hall.commit(self, before, after):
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
                await self._show(sender, id_)
            break
        return None

    async def _reload(self, at_least: int = 0) -> bool:
        """Whether the table had moved on."""
        try:
            snapshot = await self.hall.ordering.load(self.code, max(self.seq, at_least))
        except Gone:
            for socket in self.sockets[:]:
                await self._dismiss(socket, Close.NO_TABLE)
            raise
        if snapshot.seq == self.seq:
            return False
        await self._adopt(snapshot)
        return True

    async def _adopt(self, snapshot: Snapshot, sender: Socket | None = None, id_: str | None = None) -> None:
        table = snapshot.table or replace(fresh_table(self.mode, self.day), damaged=True)
        seats_changed = self.seq < 0 or table.sitters != self.table.sitters
        self.seq, self.table = snapshot.seq, table
        if seats_changed:
            for socket in self.sockets[:]:
                holder = "" if socket.seat is None else table.sitters[socket.seat].connection
                if holder not in ("", socket.join.connection):
                    await self._dismiss(socket, Close.SUPERSEDED)
            if not all(map(self._is_seated, self.sockets)):
                self.hall.spawn(self, self.settle())
            self.hall.unsettled.add(self)
        # The opponent first: the mover's page has already drawn the move.
        for socket in self.sockets:
            if socket is not sender:
                await self._show(socket, None)
        if sender:
            await self._show(sender, id_)
        self._keep_time()

    async def _show(self, socket: Socket, ack: str | None) -> None:
        table = self.table
        replay = f"/replay/{replay_id(self.code, table)}/" if table.phase is Phase.FINISHED else None
        socket.link.in_play = socket.seat is not None and table.phase in UNDER_WAY
        await socket.say(messages.state(view(table, socket.seat, now_ms()), self.seq, ack, replay))

    async def _dismiss(self, socket: Socket, code: Close) -> None:
        self.sockets.remove(socket)
        self._keep_time()
        await socket.hang_up(code)

    def _is_seated(self, socket: Socket) -> bool:
        return socket.seat is None or self.table.sitters[socket.seat].connection == socket.join.connection

    async def _settle(self) -> None:
        """Every step is a command that any worker may submit, and that does nothing the second time."""
        if self.seq < 0:
            return
        for seat in self.table.owners:
            connection = self.table.sitters[seat].connection
            here = any(socket.join.connection == connection for socket in self.sockets)
            if connection and not here and not await self.hall.is_elsewhere(connection):
                await self._judge(seat, Leave(connection, lapsed=True))
        for socket in self.sockets[:]:
            # Still here, though the table has lost it: a lapsed lease, or a restore from the checkpoint.
            lost = socket.seat is not None and not self._is_seated(socket)
            if lost and socket.seat is not None and await self._judge(socket.seat, socket.join, socket):
                await self._dismiss(socket, Close.RECONNECT)
        if self.table.phase is Phase.COUNTDOWN and now_ms() >= self.table.clock_at:
            await self._judge(0, Start())
        self._keep_time()

    def _keep_time(self) -> None:
        if self._countdown:
            self._countdown.cancel()
            self._countdown = None
        if self.table.phase is Phase.COUNTDOWN and self.sockets:
            wait = (self.table.clock_at - now_ms() + 1) / 1000
            self._countdown = self.hall.loop.call_later(wait, lambda: self.hall.spawn(self, self.settle()))
        if self._computer:
            self._computer.follow()
