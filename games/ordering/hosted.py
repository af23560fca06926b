"""Redis orders the moves for any number of workers, and the database keeps checkpoints."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from ..engine import stored
from ..engine.lifecycle import deserted
from ..engine.table import Table
from . import checkpoints, redis_keys
from .announcements import Announcements
from .base import LEASE_MS, FateUnknown, News, Ordering, Snapshot, Unavailable, ends_round, read
from .database import in_database
from .redis_connection import RedisConnection
from .redis_keys import key_of
from .replays import replay_id

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 1.0
_CHECKPOINT_BATCH = 500
_OVERDUE_MS = 1500  # since a worker last renewed its lease
_STEP_SECONDS = 0.25  # more than clocks drift apart between two renewals


class RedisOrdering(Ordering):
    is_alone = False

    def __init__(self, worker: str, url: str) -> None:
        super().__init__(worker)
        self._redis, self._announcements = RedisConnection(url), Announcements(worker)
        self.workers = frozenset()
        self._phase_changed = asyncio.Event()
        self._skew: int | None = None  # None until the time has been read from Redis
        self._site: tuple[str, str] | None = None

    async def load(self, code: str, at_least: int = 0) -> Snapshot:
        if self._skew is None:
            await self.renew_lease()
        while True:
            seq, state, of_this_era = await self._ask(redis_keys.LOAD, key_of(code), self.worker)
            if of_this_era and int(seq) >= at_least:
                return read(int(seq), state)
            await self._restore(code, seq.decode(), state, at_least)

    async def commit(self, code: str, seq: int, before: Table, after: Table) -> bool:
        kind = _kind_of_change(before, after)
        state = stored.dump(after)
        replay = [replay_id(code, after)] if kind == "end" else []
        workers = await self._redis.run(redis_keys.COMMIT, key_of(code), code, seq, seq + 1, state, kind, *replay)
        if workers is None:
            return False
        for worker in workers.decode().split():
            if worker != self.worker:
                self._announcements.tell(worker, ("table", code, seq + 1, state))
        if kind != "same":
            self._phase_changed.set()
        return True

    async def moved_on(self, known: Mapping[str, int]) -> list[str]:
        pairs = " ".join([f"{code} {seq}" for code, seq in known.items()])
        return [code.decode() for code in await self._ask(redis_keys.MOVED_ON, None, pairs)]

    async def renew_lease(self) -> None:
        asked = time.monotonic()
        at, skew, up_since, workers = await self._ask(redis_keys.RENEW, None, self.worker, LEASE_MS)
        # Redis read its clock at some moment between the question and the answer.
        offset = min(max(self._offset, at / 1000 - time.monotonic()), at / 1000 - asked)
        if int(skew) == self._skew and abs(offset - self._offset) > _STEP_SECONDS:
            # Its machine's clock has been set. The tables' time goes on as it was, for every worker.
            self._skew = int(skew) + round((self._offset - offset) * 1000)
            await self._ask(redis_keys.SET_SKEW, None, int(skew), self._skew)
        else:
            if self._skew is None:
                self.up_since, self._renewed_at = 0, at
            self._offset, self._skew = offset, int(skew)
        await super().renew_lease()
        self.up_since = min(max(self.up_since, int(up_since)), self.now())
        self.workers = frozenset(worker.decode() for worker in workers)
        self.hears_others = self._announcements.working

    async def goes_on_renewing(self, worker: str) -> bool:
        if worker == self.worker:
            return True
        first = ends = int(await self._ask(redis_keys.LEASE_END, None, worker))
        while ends == first and self.now() < ends - LEASE_MS + _OVERDUE_MS:
            await asyncio.sleep(0.1)
            ends = int(await self._ask(redis_keys.LEASE_END, None, worker))
        return ends > first

    async def keep_up(self) -> None:
        """Checkpoints, once a second. A change of phase does not wait, unless a batch was just written."""
        while True:
            next_at = time.monotonic() + _CHECKPOINT_SECONDS
            self._phase_changed.clear()
            quiet = False
            with suppress(Unavailable):
                quiet = not await self.checkpoint()
            with suppress(TimeoutError):
                async with asyncio.timeout(next_at - time.monotonic()):
                    await (self._phase_changed if quiet else asyncio.Event()).wait()

    async def checkpoint(self, early_ms: int = 0) -> int:
        written, site = 0, self._site or await self._claim()
        while claimed := await self._ask(redis_keys.CLAIM_DIRTY, None, _CHECKPOINT_BATCH, early_ms, *site):
            done = await in_database(checkpoints.write, claimed)
            await self._ask(redis_keys.MARK_CLEAN, None, done)
            written += len(claimed)
            if len(claimed) < _CHECKPOINT_BATCH or not done:
                break
        if claimed is None:
            # Redis has been emptied, or handed to another site.
            await self._claim()
            return written + await self.checkpoint(early_ms)
        return written

    async def keep_replay(self, replay_id: str) -> None:
        if await self._ask(redis_keys.JUST_ENDED, None, replay_id):
            await self.checkpoint(early_ms=1000)

    async def probe(self) -> None:
        await self._claim()
        await self._ask(redis_keys.PROBE, None)

    async def listen(self, hear: Callable[[News], Awaitable[None]]) -> None:
        await self._announcements.listen(hear)

    async def tell_others(self, code: str, news: News) -> None:
        for worker in (await self._ask(redis_keys.OTHERS, key_of(code), self.worker)).decode().split():
            self._announcements.tell(worker, news)

    async def reach_others(self) -> None:
        await self._redis.connect()

    def tell_all(self, news: News) -> None:
        for worker in self.workers - {self.worker}:
            self._announcements.tell(worker, news)

    async def release(self, code: str) -> None:
        await self._ask(redis_keys.RELEASE, key_of(code), self.worker)

    async def close(self) -> None:
        try:
            await self._ask(redis_keys.RENEW, None, self.worker, 0)
            # Early enough to take in tables that were claimed by a checkpoint that never finished.
            await self.checkpoint(early_ms=2000)
        except Unavailable as error:
            logger.warning("The last checkpoint was not written, so keep this Redis for the next start: %s", error)
        self._redis.close()

    async def _claim(self) -> tuple[str, str]:
        self._site = self._site or await in_database(checkpoints.site)
        if not await self._ask(redis_keys.CLAIM_SITE, None, *self._site):
            raise Unavailable("it belongs to another site: check REDIS_URL")
        return self._site

    async def _ask(self, script: str, key: str | None, *arguments: str | int) -> Any:
        """For scripts that change no table, so that a lost answer leaves no doubt."""
        try:
            return await self._redis.run(script, key, *arguments)
        except FateUnknown as error:
            raise Unavailable(error.reason) from error

    async def _restore(self, code: str, seen: str, survivor: bytes, at_least: int) -> None:
        """Redis lacks the table, or may have an older one than has been seen."""
        seq, state, new_seq = await in_database(checkpoints.begin_epoch, code, max(at_least, int(seen or 0)))
        if seen and int(seen) > seq:
            state = survivor.decode(errors="replace")
        if table := read(seq, state).table:
            state = stored.dump(deserted(table))
        await self._ask(redis_keys.RESTORE, key_of(code), code, seen, new_seq, state)


def _kind_of_change(before: Table, after: Table) -> str:
    """A change of phase is checkpointed at once, and the end of a round is also kept apart until it has been."""
    if after.phase is before.phase:
        return "same"
    return "end" if ends_round(before, after) else "phase"
