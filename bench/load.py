"""Putting a load on a contender, and reading off what happened."""

import asyncio
import time
from collections.abc import Sequence
from math import inf
from statistics import median
from typing import NamedTuple

from .contenders import Contender
from .players import Room, Soloist

GOOD_ENOUGH = 0.050


class Sample(NamedTuple):
    cpu: float  # per move
    median: float
    p99: float


class Crowd:
    def __init__(self, contender: Contender) -> None:
        self.contender = contender
        self.rooms: list[Room] = []
        self.delays: list[float] = []
        self._next = 0

    async def seat(self, codes: Sequence[str], at_once: int = 10) -> None:
        for start in range(0, len(codes), at_once):
            rooms = [self.contender.room(code, self.delays) for code in codes[start : start + at_once]]
            async with asyncio.timeout(60):
                await asyncio.gather(*(room.connect(self.contender.ports) for room in rooms))
            self.rooms += rooms

    def leave(self) -> None:
        while self.rooms:
            self.rooms.pop().close()

    async def stagger(self) -> None:
        """Start every round and play each to a different point, which also warms the server up."""
        for step in range(46):
            for number, room in enumerate(self.rooms):
                if step < 2 + number % 45:
                    room.move(time.perf_counter())
            await self.drain(120)

    async def play(self, rate: float, seconds: float) -> Sample:
        """The rooms take turns on a fixed schedule, whatever the server is doing."""
        self.delays.clear()
        moves, cpu, began = int(rate * seconds), self.contender.cpu_seconds(), time.perf_counter()
        for number in range(moves):
            due = began + number / rate
            if (wait := due - time.perf_counter()) > 0:
                await asyncio.sleep(max(wait, 0.001))
            elif number % 16 == 0:
                await asyncio.sleep(0)
            now = time.perf_counter()
            self._next += 1
            # The timer's own millisecond of slack is not the server's delay; anything more is counted.
            self.rooms[self._next % len(self.rooms)].move(now if now - due < 0.002 else due)
        await self.drain(60)
        delays = sorted(self.delays)
        return Sample(self.contender.cpu_since(cpu) / moves, median(delays), delays[int(moves * 0.99)])

    async def idle(self, seconds: float) -> float:
        """The share of one core that the server uses."""
        cpu = self.contender.cpu_seconds()
        await asyncio.sleep(seconds)
        return self.contender.cpu_since(cpu) / seconds

    async def highest_rate(self, first: float, seconds: float, tries: int) -> float:
        good, bad, rate = 0.0, inf, first
        for _ in range(tries):
            if (await self.play(rate, seconds)).p99 < GOOD_ENOUGH:
                good = rate
            else:
                bad = rate
            rate = good * 1.6 if bad == inf else (good * bad) ** 0.5 if good else bad / 1.6
        return good

    async def drain(self, seconds: float) -> None:
        async with asyncio.timeout(seconds):
            for room in self.rooms:
                await room.answered()


async def churn(contender: Contender, rooms: int, batch: int) -> list[int]:
    """The workers' memory after each batch of rooms has come, played and gone."""
    crowd, memory = Crowd(contender), []
    codes = await contender.new_codes(rooms)
    for start in range(0, rooms, batch):
        await crowd.seat(codes[start : start + batch])
        await crowd.play(batch * 4, 1)
        crowd.leave()
        await asyncio.sleep(2)
        memory.append(contender.memory(with_redis=False))
    return memory


async def computer_gaps(contender: Contender, games: int, seconds: float) -> list[float]:
    gaps: list[float] = []
    people = [Soloist(gaps) for _ in range(games)]
    for person in people:
        await person.connect(contender.ports[0])
        await asyncio.sleep(0.01)
    ends = time.monotonic() + seconds
    while time.monotonic() < ends:
        for person in people:
            person.move()
            await asyncio.sleep(1 / games)
    for person in people:
        person.wire.transport.close()
    return gaps
