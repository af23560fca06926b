"""Threads share the interpreter with the moves, so work for a thread begins only when nothing else wants it."""

import asyncio
import time
from weakref import WeakKeyDictionary

_QUICK_TURN = 0.0003  # A turn of the loop takes longer than this if it had work, or had to wait for a busy thread.
_LONGEST_WAIT = 0.05  # so that nothing starves
_locks: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


async def after_moves() -> None:
    """Returns when the event loop has nothing to do and no thread is computing. Callers pass one at a time."""
    deadline = time.perf_counter() + _LONGEST_WAIT
    async with _locks.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        while (began := time.perf_counter()) < deadline:
            await asyncio.sleep(0)
            if time.perf_counter() - began < _QUICK_TURN:
                return
            await asyncio.sleep(0.001)
