"""Other versions of the site, each as a program that a `Site` can run."""

import subprocess
import sys
from pathlib import Path

from .servers import ROOT

LATEST_RELEASE = "16ace6eb3691bc05236724585f1c666e215ce805"


def as_program(root: Path) -> str:
    """The `speedsite` of the code in `root`."""
    start = f"import os; os.environ['PYTHONPATH'] = {str(root)!r}; from speedsite.cli import main; main()"
    (root / "run").write_text(f"#!{sys.executable}\n{start}\n")
    (root / "run").chmod(0o755)
    return str(root / "run")


def latest_release(root: Path) -> str:
    """From the repository's history, which a shallow clone lacks: `git fetch --unshallow` brings it."""
    archive = subprocess.check_output(["git", "archive", LATEST_RELEASE, "games", "speedsite", "static"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", root], input=archive, check=True)
    return as_program(root)
