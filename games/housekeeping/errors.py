"""The last errors of all workers, for the admin's first page."""

from contextlib import suppress

from django.db import transaction

from ..models import Fact
from .error_log import unstored

KEPT = 20


def store() -> None:
    if new := list(unstored):
        with transaction.atomic():
            fact = Fact.objects.select_for_update().get_or_create(name="errors", defaults={"value": []})[0]
            fact.value = sorted([*fact.value, *new], reverse=True)[:KEPT]
            fact.save()
        for each in new:
            with suppress(ValueError):  # A flood of newer ones has pushed it out.
                unstored.remove(each)
