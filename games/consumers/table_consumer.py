"""The game's socket, the same for every mode. It translates, and decides nothing."""

import time
from contextlib import suppress

from ..engine.commands import Join, PlayerCommand, Refusal
from ..engine.position import OTHER, Seat
from ..engine.table import UNDER_WAY, Mode, Phase
from ..engine.view import view
from ..limits import REACTION_BURST, REACTIONS_PER_SECOND
from ..ordering.base import FateUnknown, Gone, Unavailable
from ..ordering.replays import replay_id
from . import messages
from .admission import Admission, Visitor
from .messages import Close, Ping, React
from .open_table import LiveTable
from .seating import terms_of
from .socket import SiteSocket
from .throttle import Throttle


class TableConsumer(SiteSocket):
    seat: Seat | None
    join: Join
    live: LiveTable
    wants_nudges = wants_signals = False
    _reactions: Throttle | None = None
    _told_delay: tuple[str, int] = ("", 0)  # to which of the opponent's connections, and in milliseconds

    async def visit(self, mode: Mode, code: str = "", day: str = "") -> None:
        opened = int(time.monotonic() * 1000)
        watch = self.query.get("watch", "")
        visitor = Visitor(self.hall.worker, self.connection, self.browser, self.address, mode, code.lower(), day, watch)
        try:
            admission = await self.hall.door.admit(visitor, self.link)
            self.seat, tenancy = admission.seat, admission.holders[admission.seat or 0].tenancy
            self.join = Join(
                self.connection, self.browser, tenancy, opened, "dropped" if "again" in self.query else "moved"
            )
            with self.hall.open(admission.code, mode, day, terms_of(admission.strangers)) as self.live:
                await self._play(admission)
        finally:
            self.hall.door.departed(visitor)

    async def show(self, live: LiveTable, ack: str | None) -> None:
        table = live.table
        replay = f"/replay/{replay_id(live.code, table)}/" if table.phase is Phase.FINISHED else None
        self.link.in_play = self.seat is not None and table.phase in UNDER_WAY
        await self.say(messages.state(view(table, self.seat, self.hall.ordering.now()), live.seq, ack, replay))
        if table.last and table.last.type in ("join", "ready"):
            self._tell_delay()

    async def signal(self, text: str, about: Seat | None) -> None:
        if self.wants_nudges if about is None else self.wants_signals:
            await self.say(text)

    def pinged(self, ping: Ping) -> None:
        self.wants_nudges |= ping.nudges
        if self.wants_signals and self.seat is not None:
            self.link.measure()

    async def _play(self, admission: Admission) -> None:
        self.wants_signals = "signals" in self.query
        await self.live.enter(self, admission)
        try:
            self.link.measured = self._tell_delay
            self._tell_absent_friend(admission)
            async for id_, command in self.commands():
                if refusal := await self._answer(id_, command):
                    await self.refuse(id_, refusal)
                if refusal is Refusal.NOT_BLOCKED:
                    self.hall.signal(self.live, messages.NUDGE)
        finally:
            self.link.measured = lambda: None
            with suppress(Unavailable, Gone):
                await self.live.leave(self, self.why)

    async def _answer(self, id_: str | None, command: PlayerCommand | React) -> Refusal | None:
        if self.seat is None:
            return Refusal.NOT_ALLOWED
        if isinstance(command, React):
            return await self._react(id_, self.seat, command)
        try:
            return await self.live.submit(self.seat, command, self, id_)
        except Unavailable as error:
            self.hall.counters.refused += 1
            if not isinstance(error, FateUnknown):
                return Refusal.UNAVAILABLE
            await self.hang_up(Close.RECONNECT)
            return None

    async def _react(self, id_: str | None, seat: Seat, command: React) -> Refusal | None:
        if self.live.mode is not Mode.ONLINE:
            return Refusal.NOT_ALLOWED
        self._reactions = self._reactions or Throttle(time.monotonic(), REACTIONS_PER_SECOND, REACTION_BURST)
        if not self._reactions.allows(time.monotonic()):
            return Refusal.SLOW_DOWN
        await self.show(self.live, id_)
        self.hall.signal(self.live, messages.reaction(seat, command), seat)
        return None

    def _tell_delay(self) -> None:
        """To an opponent who has not heard it, or when it has changed enough to matter."""
        if self.seat is None or not self.link.round_trip:
            return
        opponent, ms = self.live.table.sitters[OTHER[self.seat]].connection, round(self.link.round_trip * 1000)
        told, old = self._told_delay
        if opponent and (opponent != told or abs(ms - old) > 10 + old / 5):
            self._told_delay = opponent, ms
            self.hall.signal(self.live, messages.delay(self.seat, ms), self.seat)

    def _tell_absent_friend(self, admission: Admission) -> None:
        if self.seat is None or admission.strangers or self.live.table.connected(OTHER[self.seat]):
            return
        if friend := admission.holders[OTHER[self.seat]].browser:
            self.hall.publish(f"friend {friend}")
