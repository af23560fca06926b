from argparse import ArgumentParser
from itertools import combinations
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.engine.arena import match
from games.engine.commands import Level
from games.engine.computer import PLAYERS


class Command(BaseCommand):
    help = "Plays the computer's levels against each other at equal pace. Easy is the first-fit player."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--rounds", type=int, default=20_000, help="for each pair of levels")
        parser.add_argument("--seed", type=int, default=1)

    def handle(self, *args: Any, rounds: int, seed: int, **options: Any) -> None:
        if rounds < 1:
            raise CommandError("--rounds must be 1 or more.")
        for weaker, stronger in combinations(Level, 2):
            tally = match(PLAYERS[stronger], PLAYERS[weaker], rounds, seed)
            low, high = tally.interval
            self.stdout.write(
                f"{stronger} against {weaker}: {tally.rate:.1%} (95% interval {low:.1%} to {high:.1%});"
                f" {tally.wins} won, {tally.losses} lost, {tally.draws} drawn"
            )
