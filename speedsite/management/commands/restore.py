from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from speedsite.backups import restore


class Command(BaseCommand):
    help = "Replaces the SQLite database with a backup. It refuses while the site runs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        aside = restore(file.expanduser())
        self.stdout.write(f"Restored {file}.")
        if aside:
            self.stdout.write(f"The database that it replaced is now {aside}.")
            self.stdout.write("Delete that once the site is well: it keeps what visitors may ask to have forgotten.")
