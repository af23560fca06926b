from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.housekeeping import counted_time
from games.housekeeping.cleanup import clean_up, counted
from games.models import ROOM_DAYS
from speedsite import schema


class Command(BaseCommand):
    help = "Deletes expired rooms, parties, save slots, replays and players. It takes the machine's date to be right."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--older-than", type=float, default=ROOM_DAYS, metavar="DAYS", help="for rooms")
        parser.add_argument("--dry-run", action="store_true", help="only count")

    def handle(self, *args: Any, older_than: float, dry_run: bool, **options: Any) -> None:
        if not 0 <= older_than <= 36500:
            raise CommandError("--older-than must be a number of days from 0 to 36500.")
        if dry_run:
            schema.require_current()
        else:
            schema.migrate()
            counted_time.believe()
        for name, count in clean_up(older_than, dry_run).items():
            if count or name == "room":
                self.stdout.write(f"{'Would delete' if dry_run else 'Deleted'} {counted(count, name)}.")
