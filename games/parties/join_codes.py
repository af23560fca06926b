"""The short code that leads to a party while it is open to newcomers. The long link stays the party's key."""

import secrets
import unicodedata

from django.db import IntegrityError, transaction

from ..limits import ADDRESS_GUESSES, GUESSES, OverLimit
from ..models import Party

DIGITS = 6
_TRIES = 20


def save_with_code(party: Party) -> None:
    """Save the party with a code if it is open, and without one if it is not."""
    is_open = party.locked is not True and not party.finished
    for _ in range(_TRIES if is_open and not party.join_code else 0):
        party.join_code = str(10 ** (DIGITS - 1) + secrets.randbelow(9 * 10 ** (DIGITS - 1)))
        try:
            with transaction.atomic():
                return party.save()
        except IntegrityError:
            party.join_code = None
    party.join_code = party.join_code if is_open else None
    return party.save()


def find(typed: str, player: str, address: str) -> Party | None:
    """Only wrong codes are counted. One browser runs out long before its address does. Raises OverLimit."""
    digits = "".join(str(unicodedata.digit(each)) for each in typed[:100] if each.isdigit())
    if len(digits) != DIGITS:
        return None
    if not (GUESSES.take(player[:32]) and ADDRESS_GUESSES.take(address)):
        raise OverLimit
    if party := Party.objects.filter(join_code=digits, locked=False, finished=False).first():
        GUESSES.give_back(player[:32])
        ADDRESS_GUESSES.give_back(address)
    return party
