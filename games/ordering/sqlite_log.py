"""Folding SQLite's write-ahead log into its file. One job of one process does it, and no commit has to."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

LONG = 16 * 1024 * 1024  # bytes. As `journal_size_limit`, it is also what a log is cut back to after a fold.
_PATIENCE = 0.05  # for a writer or a reader, since writers wait meanwhile. The next look tries again.


def fold_if_long(path: str) -> None:
    with suppress(OSError, sqlite3.Error):
        if Path(f"{Path(path).resolve()}-wal").stat().st_size > LONG:
            with closing(sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)) as db:
                # The first copies nearly all, beside the writers. The second stops them for the rest.
                db.executescript("PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(RESTART)")
