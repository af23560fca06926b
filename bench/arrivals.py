"""What it costs to get to a table: a page, a connection, a whole visit, a crowd, and everyone at once."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from math import inf
from statistics import median

from games.codes import new_key

from .contenders import Contender
from .load import Crowd
from .wire import Wire, fetch, open_wire

_TOKEN = "t" * 32


async def at_rate(rate: float, count: int, work: Callable[[int], Awaitable[object]]) -> None:
    """On a schedule that does not wait for the server."""
    began = time.perf_counter()
    async with asyncio.timeout(count / rate + 120), asyncio.TaskGroup() as group:
        for number in range(count):
            await asyncio.sleep(began + number / rate - time.perf_counter())
            group.create_task(work(number))  # type: ignore[arg-type]


async def cost_of(contender: Contender, rate: float, count: int, work: Callable[[int], Awaitable[object]]) -> float:
    """CPU for each, with the work that trails it and without what the server spends idle."""
    idle = await Crowd(contender).idle(min(1, count / rate))
    cpu, began = contender.cpu_seconds(), time.perf_counter()
    await at_rate(rate, count, work)
    await asyncio.sleep(min(2.5, count / rate))
    return (contender.cpu_since(cpu) - idle * (time.perf_counter() - began)) / count


async def first_page(contender: Contender) -> None:
    await fetch(contender.ports[0], "GET /", 200)


async def post(port: int, path: str, key: str) -> str:
    """Returns where it leads."""
    headers = (
        f"Cookie: speed_key={key}; speed_csrf={_TOKEN}; csrftoken={_TOKEN}",
        f"X-CSRFToken: {_TOKEN}",
        "Content-Length: 0",
    )
    found = re.search(rb"(?i)location: (\S+)", await fetch(port, f"POST {path}", 302, *headers))
    assert found
    return found[1].decode()


async def heard_from(port: int, path: str, key: str) -> Wire:
    """A socket that has had its first message, or been turned away."""
    heard = asyncio.Event()
    wire = await open_wire(port, path, key, lambda _: heard.set(), heard.set)
    await heard.wait()
    return wire


class Returners:
    """People who each hold a seat in a room of their own, and come back to it."""

    def __init__(self, contender: Contender, codes: list[str]) -> None:
        self._ports = contender.ports
        self.seats = [(f"/ws/r/{code}/", new_key()) for code in codes]

    async def come_and_go(self, number: int) -> None:
        wire = await heard_from(self._ports[number % 2], *self.seats[number])
        if wire.ended:
            raise RuntimeError("a player was turned away from their seat")
        wire.transport.close()


async def whole_visit(contender: Contender) -> None:
    """The host's first page, a new room, the guest's page, two sockets and a round."""
    keys = new_key(), new_key()
    await first_page(contender)
    path = await post(contender.ports[0], "/rooms/", keys[0])
    await fetch(contender.ports[1], f"GET {path}", 200)
    room = contender.room(path.split("/")[2], [], keys)
    await room.connect(contender.ports)
    while room.states[0]["phase"] != "finished":
        room.move(time.perf_counter())
        await asyncio.sleep(0.02)
        await room.answered()
    room.close()


async def delay_in_a_crowd(crowd: Crowd, rate: float, seconds: float, arriving: int) -> dict[str, float]:
    """Moves' 99th percentile, while so many arrive each second, after as many in all have begun a search."""
    contender, wires, waits = crowd.contender, [], []
    count = max(1, int(arriving * seconds))

    async def search(number: int) -> bool:
        wires.append(wire := await heard_from(contender.ports[number % 2], "/ws/stranger/", new_key()))
        return not wire.ended

    async def arrive(number: int) -> None:
        began = time.perf_counter()
        if (await fetch(contender.ports[number % 2], "GET /", None)).startswith(b"HTTP/1.1 200"):
            if await search(number):
                waits.append(time.perf_counter() - began)
            wires.pop(0).transport.close()

    await at_rate(arriving, count, search)
    arrivals = asyncio.create_task(at_rate(arriving, count, arrive))
    sample = await crowd.play(rate, seconds)
    await arrivals
    for wire in wires:
        wire.transport.close()
    return {"crowded": sample.p99, "turned_away": 1 - len(waits) / count, "newcomer": median(waits or [inf])}


async def seats_in_play(contender: Contender, sockets: int) -> tuple[list[Wire], list[tuple[int, str, str]]]:
    """Open sockets at rounds under way, and the port, path and key of each."""
    crowd = Crowd(contender)
    await crowd.seat(await contender.new_codes(sockets // 2), at_once=50)
    for room in crowd.rooms:
        for _ in range(3):
            room.move(time.perf_counter())
    await crowd.drain(120)
    seats = [
        (port, room.path(), key) for room in crowd.rooms for port, key in zip(contender.ports, room.keys, strict=True)
    ]
    return [wire for room in crowd.rooms for wire in room.wires], seats


async def return_after_restart(contender: Contender, sockets: int, times: int) -> AsyncIterator[dict[str, float]]:
    """The seconds until all have a state again, how many were refused or ousted, and the memory for each."""
    wires, seats = await seats_in_play(contender, sockets)
    for _ in range(times):
        for server in contender.fronts:
            server.kill()
        for wire in wires:
            wire.transport.close()
        for server in contender.fronts:
            server.start()
        empty, began = contender.memory(with_redis=False), time.perf_counter()
        async with asyncio.timeout(120):
            wires = await asyncio.gather(*(heard_from(*seat) for seat in seats))
        took = time.perf_counter() - began
        await asyncio.sleep(min(1, took))
        memory = (contender.memory(with_redis=False) - empty) / len(seats)
        yield {"return": took, "refused": sum(wire.ended for wire in wires), "socket_memory": memory}
    for wire in wires:
        wire.transport.close()


async def cost_of_waiting(contender: Contender, sockets: int, seconds: float) -> dict[str, float]:
    """The share of a core for that many idle sockets at tables, and then for as many that wait for a friend."""
    crowd = Crowd(contender)
    await crowd.seat(await contender.new_codes(sockets // 2))
    await asyncio.sleep(seconds / 4)
    at_tables, keys = await crowd.idle(seconds), [key for room in crowd.rooms for key in room.keys]
    crowd.leave()
    wires = [await heard_from(contender.ports[n % 2], "/ws/friends/?language=en", key) for n, key in enumerate(keys)]
    await asyncio.sleep(seconds / 4)
    waiting = await crowd.idle(seconds)
    for wire in wires:
        wire.transport.close()
    return {"at_tables": at_tables, "waiting": waiting}
