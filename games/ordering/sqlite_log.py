"""Folding SQLite's write-ahead log into its file. One connection of one process does it, and no other.

The first write after a complete fold starts the log again, and waits for the disk. That write must be ours.
"""

import sqlite3
from contextlib import closing, suppress

_LONG = 8000  # pages
_WRITE = "INSERT OR REPLACE INTO games_fact (name, value) VALUES ('log folded', json_quote(random() % 1000000000))"


def fold(path: str) -> bool:
    """Beside other writes. Returns whether the log has grown long enough to be started again."""
    with suppress(sqlite3.Error), closing(_connect(path)) as db, closing(_connect(path)) as reader:
        db.execute(_WRITE)
        # While this reads, the log cannot start again; and after one more write, it is not wholly folded.
        reader.execute("BEGIN").execute("SELECT count(*) FROM games_fact").fetchall()
        _busy, pages, _folded = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        db.execute(_WRITE)
        return bool(pages > _LONG)
    return False


def start_again(path: str) -> None:
    """Other writes should wait meanwhile. A reader that is still in the old log only puts it off to the next time."""
    with suppress(sqlite3.Error), closing(_connect(path, timeout=0.05)) as db:
        db.execute("PRAGMA wal_checkpoint(RESTART)")
        db.execute(_WRITE)


def _connect(path: str, timeout: float = 1) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=timeout, isolation_level=None)
    db.executescript("PRAGMA synchronous=NORMAL; PRAGMA wal_autocheckpoint=0")
    return db
