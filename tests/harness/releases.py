"""Other versions of the site, each as a program that a `Site` can run."""

import subprocess
import sys
from pathlib import Path

from .servers import ROOT

RELEASES = {
    "tables in format 1": "1112201c1de5fdad10cb8f000e6410e493bed5e5",
    "tables in format 2": "16ace6eb3691bc05236724585f1c666e215ce805",
    "devices that share a key": "0327e285e268c96d9a565622ecfe28dfa5ca983e",
}
LATEST_RELEASE = RELEASES["devices that share a key"]


def as_program(root: Path) -> str:
    """The `speedsite` of the code in `root`."""
    start = f"import os; os.environ['PYTHONPATH'] = {str(root)!r}; from speedsite.cli import main; main()"
    (root / "run").write_text(f"#!{sys.executable}\n{start}\n")
    (root / "run").chmod(0o755)
    return str(root / "run")


def release_at(commit: str, root: Path) -> str:
    """From the repository's history, which a shallow clone lacks: `git fetch --unshallow` brings it."""
    archive = subprocess.check_output(["git", "archive", commit, "games", "speedsite", "static"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", root], input=archive, check=True)
    return as_program(root)


def latest_release(root: Path) -> str:
    return release_at(LATEST_RELEASE, root)
