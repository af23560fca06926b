"""Finds the messages in the code, and brings the template and each catalogue up to date. Needs GNU gettext."""

import os
import shutil
import subprocess
import sys
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.translation import to_locale
from polib import POFile

from .faults import read
from .files import ROOT, TEMPLATE, catalogues

_HEADER = {
    "Project-Id-Version": "speedsite",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
}


def find_messages() -> POFile:
    """Django's `makemessages` writes beside the code, and one file for each domain, so it is run on a copy."""
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    ignored = shutil.ignore_patterns("locale", "migrations", "__pycache__")
    with TemporaryDirectory() as scratch:
        for folder in ("games", "static/js"):
            shutil.copytree(ROOT / folder, Path(scratch, folder), ignore=ignored)
        Path(scratch, "locale").mkdir()
        for domain in ("django", "djangojs"):
            command = [sys.executable, "-m", "django", "makemessages", "--locale=en", f"--domain={domain}", "-v0"]
            subprocess.run(command, cwd=scratch, env=environment, check=True)
        found = Path(scratch, "locale/en/LC_MESSAGES")
        subprocess.run(["msgcat", "django.po", "djangojs.po", "--output-file=both.po"], cwd=found, check=True)
        messages = read(found / "both.po")
    for entry in messages:
        # msgcat puts a line of its own between the comments of two files.
        lines = (line.removeprefix("Translators: ") for line in entry.comment.splitlines() if "#-#-#" not in line)
        entry.comment = "\n".join(dict.fromkeys(lines))
    return messages


def update(messages: POFile) -> None:
    template = POFile(wrapwidth=0)
    template.header = "The messages of Speed, written by `make words`. To add a language, see docs/translating.md."
    template.metadata = _HEADER
    template.extend(map(copy, messages))
    for entry in template:
        # Numbers of lines would change with every edit.
        entry.occurrences = [(path, "") for path in dict.fromkeys(path for path, _line in entry.occurrences)]
    template.save(str(TEMPLATE))
    for language, path in catalogues().items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            locale = f"--locale={to_locale(language)}.UTF-8"
            subprocess.run(["msginit", "--no-translator", locale, "-i", TEMPLATE, "-o", path], check=True)
        subprocess.run(["msgmerge", "--quiet", "--previous", path, TEMPLATE, "-o", path], check=True)
        subprocess.run(["msgattrib", "--no-obsolete", "--no-wrap", path, "-o", path], check=True)
