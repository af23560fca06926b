"""The short code that leads to a party while someone has it open. The long link stays the party's key."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from ..codes import SHORT_CODE_DIGITS
from ..identity import Identity
from ..limits import WRONG_CODES, OverLimit
from ..models import Connection, Party, clock

_LOWEST = 10 ** (SHORT_CODE_DIGITS - 1)
_TRIES = 20
_LINGERS = timedelta(seconds=30)  # after the last page has closed, for a reload or a look at another app


def save_with_code(party: Party) -> None:
    """A party that has no short code yet gets one."""
    if party.join_code:
        party.save()
        return
    for _ in range(_TRIES):
        party.join_code = str(_LOWEST + secrets.randbelow(9 * _LOWEST))
        try:
            with transaction.atomic():
                party.save()
        except IntegrityError:
            continue
        return
    party.join_code = None
    party.save()


def find(codes: Sequence[str], visitor: Identity | None, address: str) -> Party | None:
    """The party of the first code that leads to one. `visitor` is None without a cookie. Raises OverLimit.

    Only wrong codes are counted. An address that has used its share up still reaches the parties whose people are at
    that address, so one pupil's guesses do not keep a class out.
    """
    # Whoever sends no cookie could be one client, and so they all get one share.
    guesser = visitor.device if visitor else address
    over_limit = False
    for code in codes:
        party = Party.objects.filter(join_code=code).first()
        if party and visitor and party.shows_names_to(visitor.player):
            return party
        if WRONG_CODES.take(guesser, address):
            if party and _takes_newcomers(party) and _is_open(party):
                WRONG_CODES.give_back(guesser, address)
                return party
        elif visitor and WRONG_CODES.is_spent_by(guesser):
            raise OverLimit
        elif party and _takes_newcomers(party) and _own_sockets(party).filter(address=address).exists():
            return party
        else:
            over_limit = True
    if over_limit:
        raise OverLimit
    return None


def _takes_newcomers(party: Party) -> bool:
    return not (party.locked or party.finished)


def _is_open(party: Party) -> bool:
    lately = clock.now() - _LINGERS
    return (
        party.host_seen_at > lately
        or party.members.filter(removed=False, seen_at__gt=lately).exists()
        or _own_sockets(party).exists()
    )


def _own_sockets(party: Party) -> QuerySet[Connection]:
    """Those of its host, its members and its big screen. Someone who only has the link keeps no code alive."""
    members = party.members.filter(removed=False).values("player")
    its_people = Q(player__in=[party.host, party.screen_key]) | Q(player__in=members)
    at_it = Q(party=party) | Q(table__in=party.rooms.values("code"))
    return Connection.objects.live().filter(at_it, its_people)
