from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from speedsite.catalogues import compiling, faults, updating


class Command(BaseCommand):
    help = "Brings the catalogues up to date with the code, and names what is left to translate."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--check", action="store_true", help="change nothing, and fail if anything is wrong")
        instead.add_argument("--compile", action="store_true", help="only compile them, as `serve` does when it starts")

    def handle(self, *args: Any, check: bool, compile: bool, **options: Any) -> None:
        if compile:
            compiling.compile_all()
            return
        messages = updating.find_messages()
        if not check:
            updating.update(messages)
        found = list(faults.everywhere(messages))
        for fault in found:
            self.stdout.write(fault)
        if found and check:
            raise CommandError(f"Faults in the translations: {len(found)}. See docs/translating.md.")
