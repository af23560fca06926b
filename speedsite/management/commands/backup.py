from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.db import Error
from django.utils import timezone

from games.models import Fact
from speedsite.backups import back_up


class Command(BaseCommand):
    help = "Copies the SQLite database and the secret key into one file. It is safe while the site runs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file.expanduser())
        with suppress(Error):  # The copy is good, even if the database has no room for a note of it.
            Fact("backup", timezone.now().isoformat()).save()
        self.stdout.write(f"Backed up to {file}.")
