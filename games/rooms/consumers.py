"""Sockets that wait: for a stranger, or for a friend to come. They cost nothing until there is news."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings

from ..consumers import messages
from ..consumers.messages import Close
from ..consumers.open_tables import Hall
from ..consumers.socket import SiteSocket
from ..engine.commands import Refusal
from ..limits import SOCKETS_PER_ADDRESS, OverLimit
from ..ordering.base import Unavailable
from ..ordering.database import in_database
from . import friends, strangers

_by_address: Counter[str] = Counter()


class WaitingSocket(SiteSocket):
    told = ""

    @contextmanager
    def counted(self) -> Iterator[None]:
        if settings.SPEED_RATE_LIMITS and _by_address[self.address] >= SOCKETS_PER_ADDRESS:
            raise OverLimit
        _by_address[self.address] += 1
        try:
            yield
        finally:
            _by_address[self.address] -= 1
            if not _by_address[self.address]:
                del _by_address[self.address]

    async def wait(self) -> None:
        async for id_, _ in self.commands():
            await self.refuse(id_, Refusal.NOT_ALLOWED)

    async def tell(self, **news: object) -> None:
        """Unless that is what it was told last."""
        if (text := messages.encoded(news)) != self.told:
            self.told = text
            await self.say(text)


class Queue:
    """The sockets of one kind in this process. All that have news are looked up together."""

    rest_seconds = 0.05
    heal_seconds = 2.0  # after that long all are looked up, since news may be lost

    def __init__(self, hall: Hall) -> None:
        self.hall = hall
        self.sockets: dict[str, set[WaitingSocket]] = {}  # by topic
        self._stirred: set[str] = set()
        self._news = asyncio.Event()
        hall.every(self.rest_seconds, self._look)
        hall.every(self.heal_seconds, self._heal)

    async def look(self, sockets: Collection[WaitingSocket]) -> None:
        raise NotImplementedError

    async def hold(self, topic: str, socket: WaitingSocket) -> None:
        """Until the socket closes."""
        self.sockets.setdefault(topic, set()).add(socket)
        self.hall.topics[topic] = lambda: self.stir([topic])
        self.stir([topic])
        try:
            await socket.wait()
        finally:
            self.sockets[topic].remove(socket)
            if not self.sockets[topic]:
                del self.sockets[topic], self.hall.topics[topic]

    def stir(self, topics: Collection[str]) -> None:
        if topics:
            self._stirred.update(topics)
            self._news.set()

    async def _heal(self) -> None:
        self.stir(self.sockets)

    async def _look(self) -> None:
        await self._news.wait()
        self._news.clear()
        topics, self._stirred = self._stirred, set()
        await self.look([socket for topic in topics for socket in self.sockets.get(topic, ())])


class _Strangers(Queue):
    """Those who came and went since the last look reach the database together."""

    rest_seconds = 0.1

    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        self._come: dict[str, WaitingSocket] = {}  # by connection
        self._gone: set[str] = set()

    async def hold(self, topic: str, socket: WaitingSocket) -> None:
        self._come[socket.connection] = socket
        try:
            await super().hold(topic, socket)
        finally:
            if not self._come.pop(socket.connection, None):
                self._gone.add(socket.connection)
                self.stir([topic])

    async def look(self, sockets: Collection[WaitingSocket]) -> None:
        sockets = [socket for socket in sockets if "paired" not in socket.told]
        come, self._come, gone = self._come, {}, set(self._gone)
        searches = [strangers.Search(each.browser, each.address, each.connection) for each in come.values()]

        def tend(workers: Collection[str]) -> tuple[set[str], list[str], dict[str, str | None]]:
            if gone:  # even an empty delete takes SQLite's write lock
                strangers.stop_seeking(connection__in=gone)
            refused, paired = strangers.line_up(searches), strangers.pair_up(workers)
            return refused, paired, strangers.rooms_found([socket.connection for socket in sockets])

        try:
            refused, paired, found = await in_database(tend, await self.hall.workers())
        except Unavailable:
            # A row that stayed would be paired for as long as this worker lives.
            self.stir(gone)
            for socket in come.values():
                await socket.hang_up(Close.RECONNECT)
            raise
        self._gone -= gone
        for connection in paired:
            self.hall.publish(f"seeker {connection}")
        for socket in sockets:
            if socket.connection not in found:
                await socket.hang_up(Close.TOO_MUCH if socket.connection in refused else Close.SUPERSEDED)
            elif room := found[socket.connection]:
                await socket.tell(type="paired", room=f"/r/{room}/")
            else:
                await socket.tell(type="waiting")


class _Friends(Queue):
    heal_seconds = 5.0

    async def look(self, sockets: Collection[WaitingSocket]) -> None:
        found = await in_database(friends.waiting_for, {socket.browser for socket in sockets})
        for socket in sockets:
            await socket.tell(type="friends", rooms=[f"/r/{code}/" for code in found.get(socket.browser, ())])


_strangers, _friends = cache(_Strangers), cache(_Friends)


class StrangerConsumer(WaitingSocket):
    async def visit(self) -> None:
        with self.counted():
            await _strangers(self.hall).hold(f"seeker {self.connection}", self)


class FriendsConsumer(WaitingSocket):
    async def visit(self) -> None:
        with self.counted():
            await _friends(self.hall).hold(f"friend {self.browser}", self)
