"""Redis, PostgreSQL and the site, each a real process on a loopback port."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from random import SystemRandom
from typing import Any, Self, TypeVar

import psutil
import psycopg
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from .tools import need

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[2]
SPEEDSITE = str(Path(sys.executable).with_name("speedsite"))


def wait_for(condition: Callable[[], T | None], what: str, seconds: float = 30) -> T:
    began = time.monotonic()
    while not (result := condition()):
        if (waited := time.monotonic() - began) > seconds:
            raise TimeoutError(f"waited {seconds} s for {what}")
        # Asking takes CPU from what is being waited for, so a long wait asks less often.
        time.sleep(min(0.1, 0.02 + waited / 20))
    return result


def ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _own_ports() -> Iterator[int]:
    """A port is free until its server has started, so processes that test side by side must not share any."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = list(range(15000 + worker, 32000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))))
    SystemRandom().shuffle(ports)
    return cycle(ports)


_ports = _own_ports()


def free_port() -> int:
    """Below the range that clients are given, so that a server can be restarted on it."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", next(_ports))) as probe:
            return int(probe.getsockname()[1])


class Server:
    """A process with a folder and a port. Use it in a `with`."""

    stop_signal = signal.SIGTERM
    process: subprocess.Popen[bytes]

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="speed-"))
        self.port = free_port()
        self.options: dict[str, Any] = {}

    def shun_root(self) -> None:
        """For a program that refuses to run as root."""
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.options = {"user": nobody.pw_uid, "group": nobody.pw_gid}

    def command(self) -> list[str]:
        raise NotImplementedError

    def answers(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
            return True
        return False

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def start(self) -> None:
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, stdin=subprocess.DEVNULL, cwd=self.folder, **self.options
            )
        wait_for(lambda: self.process.poll() is not None or self.answers(), f"{type(self).__name__} to start", 120)
        if self.process.poll() is not None:
            raise RuntimeError(f"{type(self).__name__} did not start:\n{self.log}")

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        try:
            self.process.wait(20)
        finally:
            self.kill()

    def kill(self) -> None:
        self.signal(signal.SIGSTOP)  # or it could start another child meanwhile
        children = self.children() if self.process.poll() is None else []
        self.signal(signal.SIGKILL)
        self.process.wait()
        wait_for(lambda: all(map(ended, children)), "its children to end")

    def signal(self, number: int) -> None:
        """To the process and its children."""
        if self.process.poll() is None:
            for process in (*self.children(), psutil.Process(self.process.pid)):
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)

    @contextmanager
    def frozen(self) -> Iterator[None]:
        self.signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal(signal.SIGCONT)

    def children(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def __enter__(self) -> Self:
        try:
            self.start()
        except TimeoutError:
            self.kill()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Redis(Server):
    def __init__(self, *arguments: str, fsync: str | None = "always") -> None:
        super().__init__()
        self.keeping = ["--save", "", *(["--appendonly", "yes", "--appendfsync", fsync] if fsync else []), *arguments]

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self) -> list[str]:
        return [need("redis"), "--bind", "127.0.0.1", "--port", str(self.port), *self.keeping]

    def client(self) -> Any:
        return redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0))

    def answers(self) -> bool:
        with suppress(redis.RedisError), self.client() as client:
            return bool(client.ping())
        return False

    def lose_data(self) -> None:
        shutil.rmtree(self.folder / "appendonlydir", ignore_errors=True)
        (self.folder / "appendonly.aof").unlink(missing_ok=True)


class Postgres(Server):
    stop_signal = signal.SIGINT  # does not wait for clients to leave

    def __init__(self) -> None:
        super().__init__()
        self.programs = Path(need("postgres")).resolve().parent
        self.databases = 0
        self.shun_root()
        initdb = [str(self.programs / "initdb"), "data", "-U", "speed", "-A", "trust", "-E", "UTF8", "--no-locale"]
        subprocess.run([*initdb, "--no-sync"], check=True, capture_output=True, cwd=self.folder, **self.options)

    def url(self, name: str = "postgres") -> str:
        return f"postgres://speed@127.0.0.1:{self.port}/{name}"

    def command(self) -> list[str]:
        return [str(self.programs / "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False

    def new_database(self, template: str = "template1") -> str:
        self.databases += 1
        with psycopg.connect(self.url(), autocommit=True) as db:
            db.execute(f"CREATE DATABASE site{self.databases} TEMPLATE {template}")
        return self.url(f"site{self.databases}")

    def migrated_database(self) -> str:
        """A copy of one that this code has migrated, which spares each site its own migration."""
        return self.new_database(self._migrated)

    @cached_property
    def _migrated(self) -> str:
        url = self.new_database()
        site = Site(DATABASE_URL=url)
        site.run("migrate", "--skip-checks").check_returncode()
        shutil.rmtree(site.folder)
        return url.rpartition("/")[2]


class Site(Server):
    """`speedsite serve`, with no countdown and no rate limits unless the settings say otherwise."""

    # A data folder to start from, which saves each new site from compressing its files and migrating its database.
    prepared: Path | None = None

    def __init__(self, *arguments: str, program: str = SPEEDSITE, **settings: str) -> None:
        super().__init__()
        self.arguments = arguments
        ours = ("SPEED_", "REDIS_URL", "DATABASE_URL", "DJANGO_", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"SPEED_DATA_DIR": str(self.folder / "data"), "SPEED_COUNTDOWN_MS": "0"}
        self.env |= {"SPEED_RATE_LIMITS": "off", **settings}
        self.options = {"env": self.env}
        self.install(program)
        if self.prepared and program == SPEEDSITE and not settings.get("DATABASE_URL"):
            shutil.copy(self.prepared / "speed.sqlite3", self.folder / "data")

    def install(self, program: str) -> None:
        """It runs from the next start on, with whatever files an earlier site has prepared for that program."""
        self.program = program
        prepared = self.prepared if program == SPEEDSITE else Path(program).with_name("prepared")
        for folder in filter(Path.is_dir, prepared.glob("*")) if prepared else ():
            shutil.copytree(folder, self.folder / "data" / folder.name, dirs_exist_ok=True)

    def start(self) -> None:
        super().start()
        kept, collected = Path(self.program).with_name("prepared") / "static", self.folder / "data/static"
        if self.program != SPEEDSITE and collected.exists() and not kept.exists():
            shutil.copytree(collected, kept)

    def without_database(self) -> Self:
        (self.folder / "data/speed.sqlite3").unlink()
        return self

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def command(self) -> list[str]:
        return [self.program, "serve", "--port", str(self.port), *self.arguments]

    def health(self) -> int | None:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status
        except (OSError, HTTPException):
            return None
        finally:
            connection.close()

    def answers(self) -> bool:
        return self.health() == 200

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [self.program, *arguments]
        return subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=120)
