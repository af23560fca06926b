"""Set-ups that cannot work are refused before the start, each with a sentence that names the cause."""

import fcntl
import logging
import os
import secrets
import time
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from redis import Redis, RedisError, ResponseError

from games.housekeeping.cleanup import retire
from games.models import Fact, Worker
from games.ordering import checkpoints, redis_keys

from . import environment

logger = logging.getLogger(__name__)


def sqlite_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]).resolve() if connection.vendor == "sqlite" else None


def check_files() -> None:
    """A command that was once run as another user leaves files that this one cannot change."""
    paths = [*settings.SPEED_DATA_DIR.iterdir(), *Path(settings.STATIC_ROOT).rglob("*")]
    if database := sqlite_file():
        paths += [database.parent, *database.parent.glob(f"{database.name}*")]
    ours = ("speed.sqlite3", "start.lock", "static")
    for path in paths:
        matters = path.parent != settings.SPEED_DATA_DIR or path.name.startswith(ours)
        if matters and path.exists() and not os.access(path, os.R_OK | os.W_OK):
            raise CommandError(f"This user may not change {path}. Correct its owner, or check SPEED_DATA_DIR.")


def hold_database(alone: bool, otherwise: str) -> IO[str]:
    """Until the returned file is closed, or the process ends."""
    database = sqlite_file()
    lock = Path(f"{database}.lock" if database else settings.SPEED_DATA_DIR / "speed.sqlite3.lock").open("a")  # noqa: SIM115
    for _ in range(20):
        try:
            fcntl.flock(lock, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            return lock
        except BlockingIOError:
            time.sleep(0.05)
    raise CommandError(otherwise)


def check_other_servers() -> None:
    """A server without Redis must be the database's only one, even if the other is on another machine."""
    if not settings.REDIS_URL:
        retire(Worker.objects.filter(alone_at=settings.SPEED_HOME))
    rivals = Worker.objects.live().exclude(alone_at="") if settings.REDIS_URL else Worker.objects.live()
    # With SQLite, the lock on its file has already shown that none of them is running.
    if not sqlite_file() and rivals.answering():
        raise CommandError(ANOTHER_SERVER)
    retire(rivals)


def keep_secret_key() -> None:
    """A key that the site made itself lives in the database, since a platform may wipe the data folder."""
    if environment.text("SPEED_SECRET_KEY") or sqlite_file() == (settings.SPEED_DATA_DIR / "speed.sqlite3").resolve():
        return
    key = Fact.objects.get_or_create(name="secret key", defaults={"value": settings.SECRET_KEY})[0].value
    if key != settings.SECRET_KEY:
        # The workers and the other commands read it from the file.
        with NamedTemporaryFile("w", dir=settings.SPEED_DATA_DIR, delete=False) as draft:
            draft.write(key)
        Path(draft.name).replace(settings.SPEED_DATA_DIR / "secret_key")


def choose_address_key() -> None:
    """Whoever has its key can undo the hash of an address, by trying them all.

    So that key is in neither the database nor the data folder, of which a platform may make its own backups.
    """
    key = secrets.token_urlsafe(32)
    if settings.REDIS_URL:
        try:
            with redis_keys.client(settings.REDIS_URL) as redis:
                if not redis.hexists("speed:site", "address_key"):  # A Redis that is full takes no write.
                    redis.hsetnx("speed:site", "address_key", key)
                key = redis.hget("speed:site", "address_key").decode()
        except (RedisError, OSError) as error:
            raise _no_redis(error) from None
    os.environ[environment.ADDRESS_KEY] = key


def check_redis() -> None:
    try:
        with redis_keys.client(settings.REDIS_URL) as redis:
            ours = redis.eval(redis_keys.CLAIM_SITE, 0, *checkpoints.site())
            _check_info(redis)
            _check_durability(redis)
    except (RedisError, OSError) as error:
        raise _no_redis(error) from None
    if not ours:
        raise CommandError(
            "This Redis database belongs to another site, and the two would erase each other's moves. Give REDIS_URL"
            " another database number. Or, to hand it over, stop that site and run `speedsite claim_redis` here."
        )


def redis_has_leases() -> bool:
    try:
        with redis_keys.client(settings.REDIS_URL) as redis:
            seconds, _ = redis.time()
            # Every release has kept its leases here, by Redis's clock and the skew of the site's from it.
            now_ms = seconds * 1000 + float(redis.hget("speed:site", "skew") or 0)
            return bool(redis.zcount("speed:workers", now_ms, "+inf"))
    except (RedisError, OSError) as error:
        raise _no_redis(error) from None


def _no_redis(error: Exception) -> CommandError:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return CommandError(
            f"Redis's certificate cannot be verified ({error}). Name its authority by adding ?ssl_ca_certs=FILE to"
            " REDIS_URL. For a self-signed certificate that you cannot get, as on Heroku, add ?ssl_cert_reqs=none."
        )
    return CommandError(f"Cannot use Redis ({error}). Start it, or check REDIS_URL.")


def _check_info(redis: Redis) -> None:
    try:
        redis.info("replication")
    except ResponseError:
        logger.warning("This Redis user may not run INFO, so a failover to a replica will not be noticed. Allow +info.")


def _check_durability(redis: Redis) -> None:
    try:
        found = redis.config_get("append*")
    except ResponseError:
        found = {}  # A platform's Redis seldom allows CONFIG.
    if (found.get("appendonly"), found.get("appendfsync")) != ("yes", "always"):
        logger.warning(
            "This Redis does not show `appendonly yes` and `appendfsync always`. Without them, a power cut on its"
            " machine can undo the last 2 seconds of moves."
        )


ANOTHER_SERVER = (
    "Another server is already running on this database, and their players could never meet."
    " Stop it, give this one its own SPEED_DATA_DIR or DATABASE_URL, or give both the same REDIS_URL."
)
