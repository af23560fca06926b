"""Work for a thread starts after the moves, and is never starved by them."""

import asyncio
import time

from games.ordering import giving_way


async def moves(count, made):
    for number in range(count):
        time.sleep(0.001)  # noqa: ASYNC251 (a move's own work)
        made.append(number)
        await asyncio.sleep(0)


async def test_it_waits_while_the_loop_is_busy(monkeypatch):
    monkeypatch.setattr(giving_way, "_LONGEST_WAIT", 60)
    busy = asyncio.create_task(moves(20, made := []))
    await giving_way.after_moves()
    assert len(made) == 20
    await busy


async def test_it_does_not_wait_for_ever():
    busy = asyncio.create_task(moves(10_000, []))
    await giving_way.after_moves()
    assert busy.cancel()
