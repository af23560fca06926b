"""The database, its copies and the secret key are for the site's own user alone."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from django.conf import settings

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def keep_files_private() -> None:
    """Both those that this process and its workers will make, and those that are there already."""
    os.umask(_OTHERS)
    folder, database = settings.SPEED_DATA_DIR, settings.DATABASES["default"]
    paths = [folder / "secret_key", *folder.glob("*.sqlite3*")]
    if database["ENGINE"].endswith("sqlite3"):
        file = Path(database["NAME"]).resolve()
        paths += file.parent.glob(f"{file.name}*")
    if not _is_shared(folder):
        paths.append(folder)
    for path in paths:
        # Only its owner may change a mode. A file that this user cannot use is reported by `serve`.
        with suppress(OSError):
            if (mode := path.stat().st_mode) & _OTHERS:
                path.chmod(mode & ~_OTHERS)


def _is_shared(folder: Path) -> bool:
    """Closing a folder such as /tmp or /var/lib would shut other programs out of their own files."""
    status = folder.stat()
    if status.st_mode & stat.S_ISVTX:
        return True
    try:
        return any(each.lstat().st_uid not in (0, status.st_uid) for each in folder.iterdir())
    except OSError:
        return False
