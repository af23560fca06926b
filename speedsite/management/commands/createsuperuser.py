from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from speedsite import schema


class Command(createsuperuser.Command):
    """Django's own, which here works before the first start too."""

    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        schema.migrate()
        super().handle(*args, **options)
