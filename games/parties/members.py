"""Who is in a party. Every change to a party is made under the lock of its row."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import transaction
from django.db.models import Q

from ..codes import new_code
from ..models import Member, Party, clock
from ..ordering.base import Gone
from ..rooms import names

FEWEST, MOST = 3, 64
MOST_ROWS = 4 * MOST  # with those who were removed
FORGOTTEN = "—"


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
        party.last_active = clock.now()
        party.save()


def join(code: str, browser: str, name: str) -> None:
    """Someone who is in it already, or was removed, stays as they are."""
    with locked(code) as party:
        members = list(party.members.all())
        if any(member.browser == browser for member in members):
            return
        if sum(not member.removed for member in members) >= MOST or len(members) >= MOST_ROWS:
            raise Full
        name = names.told_apart(name, (member.name for member in members))
        party.members.create(browser=browser, name=name, late=party.stage > 0)


def remove(code: str, member: int) -> None:
    with locked(code) as party:
        party.members.filter(id=member, removed=False).update(removed=True, keeps_place=party.finished)


def forget(browser: str) -> None:
    """Someone who has been in a match leaves a nameless row, which that match's result needs."""
    for member in Member.objects.filter(browser=browser):
        with suppress(Gone), locked(member.party_id) as party:
            row = party.members.filter(id=member.id)
            row.filter(removed=False).update(removed=True, keeps_place=party.finished)
            row.update(name=FORGOTTEN, browser=new_code())
            if not party.matches.filter(Q(first=member) | Q(second=member)).exists():
                row.delete()
    for code in Party.objects.filter(host=browser).values_list("code", flat=True):
        with suppress(Gone), locked(code) as party:
            party.host = ""


def set_strict(code: str, strict: bool) -> None:
    with locked(code) as party:
        if party.finished or not party.stage:
            party.strict = strict
