"""A class presses Start."""

import asyncio
import re
import time
from functools import partial

from games.codes import new_key

from .arrivals import post
from .load import Crowd
from .players import Room
from .wire import fetch, open_wire

_MATCH = re.compile(rb'href="/r/(\w+)/"\s+data-follow')


async def start(crowd: Crowd, rate: float, size: int) -> dict[str, float]:
    """Seconds until the last match can be played, and the 99th percentile of other rooms' moves meanwhile."""
    port, host, keys = crowd.contender.ports[0], new_key(), [new_key() for _ in range(size)]
    path = await post(port, "/parties/", host)
    there = {key: asyncio.Event() for key in keys}
    calls: dict[str, asyncio.Future[str]] = {key: asyncio.Future() for key in keys}

    def hear(key: str, message: bytes) -> None:
        there[key].set()
        if (found := _MATCH.search(message)) and not calls[key].done():
            calls[key].set_result(found[1].decode())

    async def go_to_match(key: str) -> Room:
        """As a page does: it is called, loads the room, and connects."""
        room = Room(await calls[key], [], (key, key))
        await fetch(port, f"GET /r/{room.code}/", 200, f"Cookie: speed_key={key}")
        seated = asyncio.Event()
        room.wires.append(await open_wire(port, room.path(), key, lambda _: seated.set()))
        await seated.wait()
        return room

    wires = []
    for key in keys:
        await post(port, f"{path}join/", key)
        wires.append(await open_wire(port, f"/ws{path}?language=en&html=page", key, partial(hear, key)))
        await there[key].wait()
    await asyncio.sleep(2)  # for the lobby's last news to be sent
    began, delays = time.perf_counter(), list[float]()

    async def start_all() -> tuple[list[Room], float]:
        await post(port, f"{path}start/", host)
        return await asyncio.gather(*map(go_to_match, keys)), time.perf_counter() - began

    async with asyncio.timeout(60):
        starting = asyncio.create_task(start_all())
        while not starting.done():
            await crowd.play(rate, 0.25)
            delays += crowd.delays
    rooms, took = starting.result()
    for wire in (*wires, *(wire for room in rooms for wire in room.wires)):
        wire.transport.close()
    return {"party_start": took, "party_p99": sorted(delays)[int(len(delays) * 0.99)]}
