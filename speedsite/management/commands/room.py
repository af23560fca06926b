from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.engine.position_file import read_position
from games.engine.table import Mode, new_table
from games.rooms.opening import open_room
from speedsite import schema

_MOST_BYTES = 1 << 20


class Command(BaseCommand):
    help = "Opens a room at a given position, with both seats free, and prints its path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--position", type=Path, required=True, metavar="FILE")

    def handle(self, *args: Any, position: Path, **options: Any) -> None:
        try:
            with position.open("rb") as file:
                table = new_table(Mode.ONLINE, read_position(file.read(_MOST_BYTES)))
        except OSError as error:
            raise CommandError(f"Cannot read {position}: {error.strerror}.") from None
        except ValueError as error:
            raise CommandError(f"{position} is not a position: {error}.") from None
        schema.migrate()
        self.stdout.write(open_room(table=table).get_absolute_url())
