"""Copies of a SQLite database. A copy is one whole file, and carries the site's secret key and no address."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone
from redis import RedisError

from games.ordering import redis_keys

from . import environment, set_up

_SIDE_FILES = ("-wal", "-shm", "-journal")
_RUNNING = "The site is running. Stop it, then restore."


def back_up(target: Path) -> None:
    database = _database()
    if not database.exists():
        raise CommandError(f"There is no database at {database}. Check SPEED_DATA_DIR.")
    _refuse_own_files(target, database)
    if not target.parent.is_dir() or target.is_dir():
        raise CommandError(f"{target} must be the name of a file, in a folder that exists.")
    if target.exists() and target.stat().st_size and not _is_sqlite(target):
        raise CommandError(f"{target} exists, and is not an earlier backup. Choose another name.")
    with _checked_copy(database, target.parent) as copy:
        _drop_addresses(copy)
        with closing(sqlite3.connect(copy)) as db, db:
            db.execute("CREATE TABLE speed_backup AS SELECT ? AS secret_key", [settings.SECRET_KEY])
        for suffix in _SIDE_FILES:
            Path(f"{target}{suffix}").unlink(missing_ok=True)
        copy.replace(target)


def restore(source: Path) -> Path | None:
    """Returns where the database that it replaced has been put."""
    database = _database()
    _refuse_own_files(source, database)
    if not source.is_file() or not _is_sqlite(source):
        raise CommandError(f"{source} is not a backup: it is missing, or is no SQLite database.")
    with set_up.hold_database(alone=True, otherwise=_RUNNING), _checked_copy(source, database.parent) as copy:
        _refuse_if_open(database)
        key = None
        with closing(sqlite3.connect(copy)) as db, db, suppress(sqlite3.OperationalError):
            [key] = db.execute("SELECT secret_key FROM speed_backup").fetchone()
            db.execute("DROP TABLE speed_backup")
        with closing(sqlite3.connect(copy)) as db, db, suppress(sqlite3.OperationalError):
            # A Redis that this command was not told of has newer tables, and must not take the copy for its own site.
            db.execute("DELETE FROM games_fact WHERE name = 'site'")
        if settings.REDIS_URL:
            _empty_redis()
        aside = Path(f"{database}.before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}")
        # The log goes first: left behind, it would be replayed on to the restored file.
        for suffix in (*_SIDE_FILES, ""):
            with suppress(FileNotFoundError):
                Path(f"{database}{suffix}").replace(f"{aside}{suffix}")
        copy.replace(database)
        if key and not environment.text("SPEED_SECRET_KEY"):
            (settings.SPEED_DATA_DIR / "secret_key").write_text(key)
    if os.geteuid() == 0:
        owner = database.parent.stat()
        for path in (database, Path(f"{database}.lock"), settings.SPEED_DATA_DIR / "secret_key"):
            with suppress(FileNotFoundError):
                os.chown(path, owner.st_uid, owner.st_gid)
    if not aside.exists():
        return None
    with suppress(sqlite3.Error):  # It may be damaged, and is then left as it is.
        _drop_addresses(aside)
    return aside


def _drop_addresses(copy: Path) -> None:
    """These rows hold hashes of addresses, which are kept for an hour or so. No restore needs them."""
    with closing(sqlite3.connect(copy, isolation_level=None)) as db:
        if db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            db.executescript("DELETE FROM games_quota; DELETE FROM games_connection; VACUUM")


def _database() -> Path:
    if database := set_up.sqlite_file():
        return database
    raise CommandError("This is for SQLite. DATABASE_URL names PostgreSQL, so use pg_dump and pg_restore.")


def _refuse_own_files(path: Path, database: Path) -> None:
    own = [f"{database}{suffix}" for suffix in ("", ".lock", *_SIDE_FILES)]
    if str(path.resolve()) in own or (path.exists() and database.exists() and path.samefile(database)):
        raise CommandError(f"{path} is the site's own database. Name another file.")


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


@contextmanager
def _checked_copy(source: Path, folder: Path) -> Iterator[Path]:
    """Beside where it will go, so that it can be put there in one step."""
    with TemporaryDirectory(dir=folder, prefix=".speed-") as scratch:
        copy = Path(scratch) / "copy"
        copy.touch(0o600)
        try:
            with closing(sqlite3.connect(source, timeout=10)) as old, closing(sqlite3.connect(copy)) as new:
                old.backup(new)
                new.execute("PRAGMA journal_mode=DELETE")
                [verdict] = new.execute("PRAGMA integrity_check(1)").fetchone()
                new.execute("SELECT code FROM games_storedtable LIMIT 1")
        except sqlite3.Error as error:
            verdict = str(error)
        if verdict != "ok":
            raise CommandError(f"{source} cannot be copied as a sound Speed database ({verdict}). Nothing was changed.")
        yield copy


def _refuse_if_open(database: Path) -> None:
    """By a server that takes no lock of ours. Whatever else is wrong with the file is why it is being replaced."""
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=rw", uri=True, timeout=1)) as db:
            db.execute("PRAGMA locking_mode=EXCLUSIVE")
            db.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise CommandError(_RUNNING) from None


def _empty_redis() -> None:
    """Its tables are newer than the backup's, and would come back over them."""
    try:
        if not redis_keys.empty(settings.REDIS_URL):
            raise CommandError(f"{_RUNNING} One that was killed counts as running for five seconds.")
    except RedisError as error:
        raise CommandError(f"Cannot empty Redis ({error}). Start it, or check REDIS_URL.") from None
