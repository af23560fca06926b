"""Who is in a party. Every change to a party is made under the lock of its row."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from ..models import Party
from ..ordering.base import Gone
from . import names

FEWEST, MOST = 3, 64


class Full(Exception):
    pass


@contextmanager
def locked(code: str) -> Iterator[Party]:
    """The party is saved afterwards. Raises Gone."""
    with transaction.atomic():
        party = Party.objects.select_for_update().filter(code=code).first()
        if party is None:
            raise Gone
        yield party
        party.last_active = timezone.now()
        party.save()


def join(code: str, browser: str, name: str) -> None:
    """Someone who is in it already, or was removed, stays as they are."""
    with locked(code) as party:
        members = list(party.members.all())
        if any(member.browser == browser for member in members):
            return
        if sum(not member.removed for member in members) >= MOST:
            raise Full
        name = names.told_apart(name, (member.name for member in members))
        party.members.create(browser=browser, name=name, late=party.stage > 0)


def remove(code: str, member: int) -> None:
    with locked(code) as party:
        party.members.filter(id=member).update(removed=True)


def set_strict(code: str, strict: bool) -> None:
    with locked(code) as party:
        if party.finished or not party.stage:
            party.strict = strict
