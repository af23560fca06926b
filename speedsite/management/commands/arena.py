from argparse import ArgumentParser
from itertools import combinations
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.engine.arena import at_a_distance, contest, match, matched, with_head_start
from games.engine.commands import Level
from games.engine.computer import PLAYERS
from games.engine.people import Drummer, Looker
from games.engine.slow_connections import MOST_EVENED_FIXED_MS, MOST_EVENED_MS
from games.engine.table import Opponent

_WAYS_OF_CHOOSING = (Level.EASY, Level.MEDIUM, Level.HARD)  # Gentle chooses as Easy does.


class Command(BaseCommand):
    help = "Plays the computer's levels against each other at equal pace. Easy is the first-fit player."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--rounds", type=int, default=20_000, help="for each pair of levels")
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--people", action="store_true", help="simulated people instead")
        parser.add_argument("--head-start", action="store_true", help="unequal players with a head start instead")

    def handle(self, *args: Any, rounds: int, seed: int, people: bool, head_start: bool, **options: Any) -> None:
        if rounds < 1:
            raise CommandError("--rounds must be 1 or more.")
        if people:
            self._people(rounds, seed)
        elif head_start:
            self._head_start(rounds, seed)
        else:
            self._levels(rounds, seed)

    def _levels(self, rounds: int, seed: int) -> None:
        for weaker, stronger in combinations(_WAYS_OF_CHOOSING, 2):
            tally = match(PLAYERS[stronger], PLAYERS[weaker], rounds, seed)
            low, high = tally.interval
            self.stdout.write(
                f"{stronger} against {weaker}: {tally.rate:.1%} (95% interval {low:.1%} to {high:.1%});"
                f" {tally.wins} won, {tally.losses} lost, {tally.draws} drawn"
            )

    def _head_start(self, rounds: int, seed: int) -> None:
        for pace in (600, 900, 1200, 1800, 3000):
            even, uneven = with_head_start((pace, 600), max(1, rounds // 5), seed)
            self.stdout.write(
                f"every {pace} ms against every 600 ms: {even.rate:.1%} of even rounds,"
                f" {uneven.rate:.1%} of the five after the switch"
            )

    def _people(self, rounds: int, seed: int) -> None:
        rivals: dict[str, Looker | Opponent] = {"a 900 ms looker": Looker(900), "Hard": Opponent(Level.HARD)}
        for name, rival in rivals.items():
            for rate in (3, 5, 8, 12, 20):
                plain, strict = (contest(Drummer(rate), rival, rounds, seed, on)[0].rate for on in (False, True))
                self.stdout.write(f"{rate} presses a second against {name}: {plain:.1%} plain, {strict:.1%} strict")
        for reaction in (600, 900, 1500):
            frozen = contest(Looker(reaction), Looker(900), rounds, seed, strict=True)[1]
            self.stdout.write(f"a {reaction} ms looker is frozen in {frozen / rounds:.1%} of strict rounds")
        for trip in (100, 200, 300):
            plain, friends, strangers = (
                at_a_distance(trip, most, rounds, seed).rate for most in (0, MOST_EVENED_MS, MOST_EVENED_FIXED_MS)
            )
            self.stdout.write(
                f"{trip} ms away: {plain:.1%}; evened out, {friends:.1%}, or {strangers:.1%} with strangers"
            )
        for reaction in (600, 900, 1500, 2000, 3000):
            rate_won = matched(Looker(reaction), max(1, rounds // 10), seed).rate
            self.stdout.write(f"a {reaction} ms looker wins {rate_won:.1%} under Match me, from the sixth round on")
