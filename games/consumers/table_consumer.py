"""The game's socket, the same for every mode. It translates, and decides nothing."""

import asyncio
import time
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.urls import reverse

from ..engine.commands import Join, NewDeal, PlayerCommand, Refusal, Stall, Why
from ..engine.position import OTHER, Seat
from ..engine.table import UNDER_WAY, Mode, Phase
from ..engine.view import view
from ..limits import DEALS, REACTION_BURST, REACTIONS_PER_SECOND
from ..models import Connection
from ..ordering.base import FateUnknown, Gone, Unavailable
from ..ordering.database import in_database
from ..ordering.replays import replay_id
from . import messages
from .admission import Admission, Visitor, admit_to_room, admit_to_save_slot, recognise
from .messages import Close, React
from .open_table import OpenTable
from .socket import SiteConsumer
from .stalls import watch_for_stalls
from .throttle import Throttle
from .waiting import friends_group, notify

_ZONES = {str(minutes): minutes for minutes in range(-12 * 60, 14 * 60 + 1, 15)}


class TableConsumer(SiteConsumer):
    seat: Seat | None
    join: Join
    open: OpenTable
    why: Why = "dropped"  # the socket closed
    wants_signals = _watching = False
    _reactions: Throttle | None = None
    _told_delay: tuple[str, int] = ("", 0)  # to which of the opponent's connections, and in milliseconds

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """This is the move path. It leaves out the task and the thread hop that Channels gives each message."""
        self.scope, self.base_send = scope, send
        with ExitStack() as self._held:
            try:
                await receive()
                await self.connect()
                # In a task of its own, or each message would wake it through every middleware above.
                await asyncio.create_task(self._serve(receive))
            finally:
                self.depart()
                await self._leave()

    async def _serve(self, receive: Any) -> None:
        while not self.closed:
            message = await receive()
            if message["type"] == "websocket.receive":
                await self.receive(message.get("text"))
            else:
                await self.disconnect(message.get("code", 1005))

    async def identify_and_enter(self, **route: Any) -> None:
        opened = int(time.monotonic() * 1000)
        async with self.turn():
            admission = await self._admit(**route)
        self.arrive(Connection.Kind.TABLE, table=admission.code, seat=admission.seat)
        self.seat = admission.seat
        self.wants_signals = "signals" in self.query
        self.join = Join(
            self.connection,
            self.player,
            tenancy=admission.tenancy(self.seat),
            since=opened,
            why="dropped" if "again" in self.query else "moved",
            signals=self.wants_signals,
        )
        self.open = self._held.enter_context(self.process.tables.use(admission.code))
        await self.open.enter(self, admission)
        self.connection_state.measured = self._tell_delay

    async def _admit(self, mode: Mode, code: str = "", day: str = "") -> Admission:
        code = code.lower()
        identity, own_seat = await self.process.unless_devices_change(lambda: recognise((self.scope["cookies"], code)))
        self.known_as(identity)
        if own_seat:
            return own_seat
        self.process.presence.check_limit(self.address, self.player, code)
        visitor = Visitor(
            worker=self.process.id,
            device=self.device,
            player=self.player,
            address=self.address,
            mode=mode,
            code=code,
            day=day,
            watch=self.query.get("watch", ""),
            zone=_ZONES.get(self.query.get("zone", ""), 0),
        )
        if mode is Mode.ONLINE:
            return await admit_to_room(visitor)
        return await in_database(admit_to_save_slot, visitor)

    async def command(self, id_: str | None, command: PlayerCommand | React) -> Refusal | None:
        if self.seat is None:
            return Refusal.NOT_ALLOWED
        if isinstance(command, React):
            return await self._react(id_, self.seat, command)
        try:
            if isinstance(command, NewDeal) and not await self._may_deal(self.seat, command):
                return Refusal.SLOW_DOWN
            refusal = await self.open.submit(self.seat, command, self, id_)
        except Gone:
            return None  # The table has closed this socket already.
        except Unavailable as error:
            self.process.counters.refused += 1
            if not isinstance(error, FateUnknown):
                return Refusal.UNAVAILABLE
            await self.hang_up(Close.RECONNECT)
            return None
        if refusal is Refusal.NOT_BLOCKED:
            self.open.signal(messages.NUDGE)
        return refusal

    def pinged(self) -> None:
        if self.wants_signals and self.seat is not None and not self._watching:
            self.connection_state.measure()

    async def disconnect(self, code: int) -> None:
        self.closed = True
        if self.connection_state.stopping:
            self.why = "restart"
        else:
            self.why = "left" if code in (1000, 1001) else "dropped"

    async def hang_up(self, code: Close) -> None:
        if code is Close.RECONNECT and not self.closed:
            self.why = "restart"
        await super().hang_up(code)

    async def show(self, ack: str | None) -> None:
        table = self.open.table
        replay = reverse("replay", args=[replay_id(self.open.code, table)]) if table.phase is Phase.FINISHED else None
        self.connection_state.in_play = self.seat is not None and (table.phase in UNDER_WAY or table.stalled)
        if self.connection_state.in_play and self.wants_signals and not self._watching and table.mode is Mode.ONLINE:
            self._watching = True
            self.open.in_background(self._watch_for_stalls())
        await self.say(messages.state(view(table, self.seat, self.process.ordering.now()), self.open.seq, ack, replay))
        if table.last and table.last.type in ("join", "ready"):
            self._tell_delay()

    async def signal(self, text: str, about: Seat | None) -> None:
        if self.wants_signals:
            await self.say(text)

    async def freed_seat(self, holders: list[str]) -> None:
        """The notices of those who held the room's seats are now out of date."""
        for player in holders:
            await notify(friends_group(player))

    async def _watch_for_stalls(self) -> None:
        try:
            if self.connection_state.heard_at:  # Only our own server says when a socket was last heard.
                await watch_for_stalls(
                    self.connection_state, lambda ms: self.open.submit(self.seat or 0, Stall(self.connection, ms))
                )
        finally:
            self._watching = False

    async def _leave(self) -> None:
        if hasattr(self, "open"):
            self.connection_state.in_play = False
            self.connection_state.measured = lambda: None
            with suppress(Unavailable, Gone):
                await self.open.leave(self, self.why)

    async def _may_deal(self, seat: Seat, command: NewDeal) -> bool:
        """Each round that ends is kept as a replay, so resigning and dealing again needs a limit."""
        table = self.open.table
        changes_nothing = command.round != table.round or table.sitters[seat].wants_deal
        if changes_nothing or not settings.SPEED_RATE_LIMITS:
            return True
        return await in_database(DEALS.take, self.player, self.address)

    async def _react(self, id_: str | None, seat: Seat, command: React) -> Refusal | None:
        if self.open.table.mode is not Mode.ONLINE:
            return Refusal.NOT_ALLOWED
        self._reactions = self._reactions or Throttle(time.monotonic(), REACTIONS_PER_SECOND, REACTION_BURST)
        if not self._reactions.allows(time.monotonic()):
            return Refusal.SLOW_DOWN
        await self.show(id_)
        self.open.signal(messages.reaction(seat, command), seat)
        return None

    def _tell_delay(self) -> None:
        """Signal the round trip to an opponent who has not heard it, or when it has changed enough to matter."""
        if self.seat is None or not self.connection_state.round_trip:
            return
        opponent = self.open.table.sitters[OTHER[self.seat]].connection
        ms = round(self.connection_state.round_trip * 1000)
        told, old = self._told_delay
        if opponent and (opponent != told or abs(ms - old) > 10 + old / 10):
            self._told_delay = opponent, ms
            self.open.signal(messages.delay(self.seat, ms), self.seat)
