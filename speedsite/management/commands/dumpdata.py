from typing import Any

from django.core.management.commands import dumpdata


class Command(dumpdata.Command):
    """Django's own. Users take their groups along, and permissions go by name, as their ids differ elsewhere."""

    def handle(self, *labels: str, **options: Any) -> None:
        if "auth.user" in map(str.lower, labels):
            labels = ("auth.group", *labels)
            options["use_natural_foreign_keys"] = True
        # These hold hashes of addresses, which no copy keeps.
        options["exclude"] = [*options["exclude"], "games.quota", "games.connection"]
        super().handle(*labels, **options)
