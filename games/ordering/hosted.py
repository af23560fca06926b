"""Redis orders the moves for any number of workers, and the database keeps checkpoints."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from redis import RedisError

from ..engine import stored
from ..engine.lifecycle import deserted
from ..engine.table import Table
from . import checkpoints, redis_keys
from .announcements import channel_layer
from .base import FateUnknown, Listener, Ordering, Snapshot, Unavailable, ends_round, read
from .database import in_database
from .redis_keys import key_of
from .redis_line import RedisLine

logger = logging.getLogger(__name__)

LEASE_MS = 5000
_CHECKPOINT_SECONDS = 1.0
_CHECKPOINT_BATCH = 500


class RedisOrdering(Ordering):
    def __init__(self, worker: str, url: str) -> None:
        super().__init__(worker)
        self._line = RedisLine(url, redis_keys.SCRIPTS)
        self._layer = channel_layer(url)
        self._phase_changed = asyncio.Event()

    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        while True:
            seq, state = await self._ask(redis_keys.LOAD, key_of(code), self.worker)
            if seq and int(seq) >= at_least:
                return read(int(seq), state)
            await self._restore(code, seq.decode(), state)

    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        kind = "same" if after.phase is before.phase else "end" if ends_round(before, after) else "phase"
        state = stored.dump(after)
        won = await self._line.run(redis_keys.COMMIT, key_of(code), code, seq, seq + 1, state, self.worker, kind)
        if kind != "same":
            self._phase_changed.set()
        return bool(won)

    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        pairs = " ".join([f"{code} {seq}" for code, seq in known.items()])
        return [code.decode() for code in await self._ask(redis_keys.MOVED_ON, None, pairs)]

    async def renew_lease(self) -> frozenset[str]:
        workers = await self._ask(redis_keys.RENEW, None, self.worker, LEASE_MS)
        return frozenset(worker.decode() for worker in workers)

    async def follow(self, listener: Listener) -> None:
        await asyncio.gather(self._listen(listener), self._keep_checkpoints())

    async def nudge(self, code: str) -> None:
        await self._ask(redis_keys.NUDGE, key_of(code), code, self.worker)

    async def release(self, code: str) -> None:
        await self._ask(redis_keys.RELEASE, key_of(code), self.worker)

    async def close(self) -> None:
        with suppress(Unavailable):
            await self._ask(redis_keys.RENEW, None, self.worker, 0)
            await self.checkpoint(early_ms=500)
        self._line.close()
        await self._layer.flush()

    async def checkpoint(self, early_ms: int = 0) -> int:
        written = 0
        while claimed := await self._ask(redis_keys.CLAIM_DIRTY, None, _CHECKPOINT_BATCH, early_ms):
            done = await in_database(checkpoints.write, claimed)
            await self._ask(redis_keys.MARK_CLEAN, None, done)
            written += len(claimed)
            if len(claimed) < _CHECKPOINT_BATCH:
                break
        return written

    async def _ask(self, script: str, key: str | None, *arguments: str | int) -> Any:
        """For scripts that change no table, so that a lost answer leaves no doubt."""
        try:
            return await self._line.run(script, key, *arguments)
        except FateUnknown as error:
            raise Unavailable(*error.args) from None

    async def _restore(self, code: str, seen: str, survivor: bytes) -> None:
        """Redis has lost the table, or has come back with an older one than has been seen."""
        seq, state, new_seq = await in_database(checkpoints.begin_epoch, code)
        if seen and int(seen) > seq:
            state = survivor.decode(errors="replace")
        if table := read(seq, state).table:
            state = stored.dump(deserted(table))
        await self._ask(redis_keys.RESTORE, key_of(code), code, seen, new_seq, state)

    async def _listen(self, listener: Listener) -> None:
        while True:
            try:
                code, seq, state = await self._layer.receive(redis_keys.CHANNEL + self.worker)
                await listener(code, read(int(seq), state) if seq else None)
            except Unavailable:
                continue
            except (RedisError, OSError):
                # The layer resubscribes by itself, but only if it has once subscribed.
                await self._layer.flush()
                await asyncio.sleep(0.5)

    async def _keep_checkpoints(self) -> None:
        """Once a second. A change of phase does not wait, unless a batch was written within the second."""
        failing = False
        while True:
            next_at = time.monotonic() + _CHECKPOINT_SECONDS
            self._phase_changed.clear()
            try:
                quiet, failing = not await self.checkpoint(), False
            except Unavailable as error:
                if not failing:
                    logger.warning("Checkpoints are waiting: %s", error)
                quiet, failing = False, True
            with suppress(TimeoutError):
                async with asyncio.timeout(next_at - time.monotonic()):
                    await (self._phase_changed if quiet else asyncio.Event()).wait()
