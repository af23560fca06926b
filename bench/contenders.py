"""The servers that are measured, and what they cost."""

import asyncio
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from games.codes import new_code
from tests.harness.releases import latest_release
from tests.harness.servers import ROOT, SPEEDSITE, Postgres, Redis, Server, Site

from .players import RelayRoom, Room, SocketIoRoom
from .slow_disk import SlowDisk

LIMIT, BOARDGAME = "bare relay", "boardgame.io"
STOCK_ALONE, STOCK = "stock Channels, one process", "stock Channels"
EMBEDDED, HOSTED = "Speed, embedded", "Speed, Redis"
IN_FILES, IN_POSTGRES = "boardgame.io, flat files", "boardgame.io, PostgreSQL"
BOARDGAMES = BOARDGAME, IN_FILES, IN_POSTGRES
SLOW_DISK = "Speed, embedded, 20 ms disk"
RELEASED_EMBEDDED, RELEASED_HOSTED = RELEASED = "Version 1, embedded", "Version 1, Redis"
SITES = (EMBEDDED, RELEASED_EMBEDDED, HOSTED, RELEASED_HOSTED)
PEERS = (LIMIT, STOCK_ALONE, STOCK, *BOARDGAMES)
NAMES = (*PEERS, *SITES, SLOW_DISK)

_OPEN_ROOMS = """
from django.db import transaction
from games.deals import fresh_table
from games.engine import stored
from games.engine.table import Mode
from games.models import Room
with transaction.atomic():
    print(*(Room.objects.create(state=stored.dump(fresh_table(Mode.ONLINE))).code for _ in range({})))
"""


class Peer(Server):
    def __init__(self, *command: str, after_port: Sequence[str] = ()) -> None:
        super().__init__()
        self._command = [*command, str(self.port), *after_port]
        self.options = {"env": os.environ | {"NODE_ENV": "production", "PYTHONPATH": str(ROOT)}}

    def command(self) -> list[str]:
        return self._command


@dataclass
class Contender:
    fronts: Sequence[Server]
    stores: Sequence[Server] = ()
    room: type[Room] = Room

    @property
    def ports(self) -> tuple[int, int]:
        return self.fronts[0].port, self.fronts[-1].port

    async def new_codes(self, count: int) -> list[str]:
        site = self.fronts[0]
        if isinstance(site, Site):
            # On a thread, since the players of every contender must go on answering pings.
            done = await asyncio.to_thread(site.run, "shell", "-v0", "-c", _OPEN_ROOMS.format(count))
            done.check_returncode()
            return done.stdout.split()
        return [new_code() for _ in range(count)]

    def cpu_seconds(self) -> dict[int, float]:
        """For every process, the stores' too. Linux gives each a clock that is finer than the scheduler's tick."""
        spent = {}
        for server in (*self.fronts, *self.stores):
            for pid in (server.process.pid, *(child.pid for child in server.children())):
                with suppress(OSError):
                    spent[pid] = time.clock_gettime(~pid << 3 | 2)
        return spent

    def cpu_since(self, before: dict[int, float]) -> float:
        return sum(spent - before.get(pid, 0) for pid, spent in self.cpu_seconds().items())

    def memory(self, with_redis: bool = True) -> int:
        redis = [store for store in self.stores if isinstance(store, Redis) and with_redis]
        # A site's supervisor does not grow, and is left out.
        serving = ((each.children() or [psutil.Process(each.process.pid)])[0] for each in (*self.fronts, *redis))
        return sum(process.memory_info().rss for process in serving)


@contextmanager
def running(name: str) -> Iterator[Contender]:
    relays = sys.executable, "-m", "bench.peers.relays"
    with ExitStack() as stack:
        start = stack.enter_context
        program = latest_release(Path(start(TemporaryDirectory()))) if name in RELEASED else SPEEDSITE
        if name == LIMIT:
            yield Contender([start(Peer(*relays, "bare"))], room=RelayRoom)
        elif name in BOARDGAMES:
            stores = [start(Postgres())] if name == IN_POSTGRES else []
            store = [each.new_database() for each in stores]
            if name == IN_FILES:
                store = ["files"]
            peer = start(Peer("node", str(ROOT / "bench/peers/boardgame.js"), after_port=store))
            yield Contender([peer], stores, SocketIoRoom)
        elif name in (EMBEDDED, RELEASED_EMBEDDED):
            yield Contender([start(Site(program=program))])
        elif name == SLOW_DISK:
            disk = SlowDisk(Path(start(TemporaryDirectory())), sync_ms=20)
            yield Contender([start(Site(**disk.settings))])
        elif name in (STOCK_ALONE, STOCK):
            redis = start(Redis(fsync=None))
            peers = [start(Peer(*relays, "stock", after_port=[redis.url])) for _ in range(2 if name == STOCK else 1)]
            yield Contender(peers, [redis], RelayRoom)
        else:
            redis, postgres = start(Redis(fsync="everysec")), start(Postgres())
            database = postgres.new_database()
            sites = [start(Site(program=program, DATABASE_URL=database, REDIS_URL=redis.url)) for _ in range(2)]
            yield Contender(sites, [redis, postgres])
