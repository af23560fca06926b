"""Every change to a party is made under the lock of its row."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from ..models import Party, clock
from ..ordering.base import Gone
from . import join_codes


class Refused(Exception):
    """A change that the party does not allow just now. Its message is for the person who asked."""


@contextmanager
def locked(code: str) -> Iterator[Party]:
    """The party is saved afterwards. Raises Gone."""
    with transaction.atomic():
        party = Party.objects.select_for_update().filter(code=code).first()
        if party is None:
            raise Gone
        yield party
        party.last_active = clock.now()
        join_codes.save_with_code(party)
