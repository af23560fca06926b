"""A disk whose syncs are slow, can be held up, and are counted. It needs Linux and a C compiler."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.harness.tools import need


class SlowDisk:
    """A server that is started with `settings` in its environment uses it."""

    def __init__(self, folder: Path, sync_ms: int) -> None:
        self._folder = folder
        library, source = folder / "slow_disk.so", Path(__file__).with_suffix(".c")
        subprocess.run([need("cc"), "-shared", "-fPIC", "-o", library, source], check=True)
        (folder / "syncs").touch()
        self.settings = {"LD_PRELOAD": str(library), "SLOW_DISK": str(folder), "SLOW_DISK_MS": str(sync_ms)}

    @property
    def syncs(self) -> int:
        """How many have begun."""
        return (self._folder / "syncs").stat().st_size

    @property
    def syncs_on_main_threads(self) -> int:
        return (self._folder / "syncs").read_text().count("M")

    @contextmanager
    def held(self) -> Iterator[None]:
        """Meanwhile no sync ends."""
        (self._folder / "held").touch()
        try:
            yield
        finally:
            (self._folder / "held").unlink()
