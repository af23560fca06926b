"""What the plan for many players rests on: real sockets on several workers, and each store with full pipelines."""

import asyncio
import time
from contextlib import ExitStack

import psutil

from games.engine import stored
from games.engine.arena import play_round
from games.engine.computer import easy
from tests.harness.servers import Postgres, Redis, Site

from .contenders import Contender
from .load import Crowd

WORKERS = 4

_STORES = """
import time
from games.ordering import checkpoints, redis_keys
from games.models import Room
from django.conf import settings
codes, state = list(Room.objects.values_list("code", flat=True)), {state!r}
redis = redis_keys.client(settings.REDIS_URL)
commit = redis.script_load(redis_keys.COMMIT)
spent = lambda: sum(redis.info("cpu")[f"used_cpu_{{k}}"] for k in ("sys", "user"))
for code in codes:
    redis.hset(redis_keys.key_of(code), mapping={{"seq": 0, "state": state, "workers": "a b"}})
before = spent()
for seq in range({turns}):
    line = redis.pipeline(transaction=False)
    for code in codes:
        line.evalsha(commit, 1, redis_keys.key_of(code), code, seq, seq + 1, state, "same")
        line.publish("worker", state)
    assert None not in line.execute()
print(len(codes) * {turns} / (spent() - before))
began = time.perf_counter()
for seq in range({turns}):
    claimed = [(code.encode(), [b"seq", b"%d" % (2**50 + seq), b"state", state.encode()]) for code in codes]
    for start in range(0, len(claimed), 500):
        checkpoints.write(claimed[start : start + 500])
print(len(codes) * {turns} / (time.perf_counter() - began))
"""


async def measure(sockets: int, rate: float, seconds: float) -> dict[str, float]:
    with ExitStack() as stack:
        redis, postgres = stack.enter_context(Redis(fsync="everysec")), stack.enter_context(Postgres())
        settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        site = stack.enter_context(Site("--workers", str(WORKERS), **settings))
        contender = Contender([site], [redis, postgres])
        crowd, codes = Crowd(contender), await contender.new_codes(sockets // 2)
        await crowd.seat(codes[:1])

        def memory() -> int:
            return sum(each.memory_info().rss for each in (*site.children(), psutil.Process(redis.process.pid)))

        empty, began = memory(), time.perf_counter()
        await crowd.seat(codes[1:], at_once=50)
        found = {"seating": time.perf_counter() - began}
        await asyncio.sleep(seconds / 2)
        # Long enough to take in a whole round of the server's pings.
        found["idle"] = await crowd.idle(seconds * 2.2)
        sample = await crowd.play(rate, seconds)
        found |= {"memory": (memory() - empty) / len(codes), "cpu": sample.cpu, "p99": sample.p99}
        found["lost"] = sum(wire.ended for room in crowd.rooms for wire in room.wires)
        site.kill()
        crowd.leave()
        script = _STORES.format(state=stored.dump(play_round((easy, easy), "scale")), turns=8)
        found["redis"], found["postgres"] = map(float, site.run("shell", "-v0", "-c", script).stdout.split())
        return found
