"""How much a visitor may use. Rates are counted in the database, so that all workers agree.

An address's share is set for a school of 1,000 pupils who all play at once. One person's share is far smaller, so
that one pupil does not use up the school's.
"""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils.crypto import salted_hmac

from .models import Quota, clock
from .models.lifetimes import FORMER_SEATS_PER_ROOM as FORMER_SEATS_PER_ROOM
from .models.site import QuotaQuerySet

MESSAGE_BYTES = 4096
BODY_BYTES = 64 * 1024
SAVE_BYTES = 32 * 1024
COMMANDS_PER_SECOND = 30
COMMAND_BURST = 60
REACTIONS_PER_SECOND = 0.5
REACTION_BURST = 3
SOCKETS_PER_ADDRESS = 5000  # A pupil holds up to three, and a reload leaves dead ones for a while.
WATCHERS_PER_ROOM = 50
WATCHERS_PER_MATCH = 100  # a whole party may watch its last
DEVICES_PER_PLAYER = 20

HOUR = timedelta(hours=1)  # the longest window, and so the longest that a quota keeps the hash of an address
_CLOCKS_DIFFER = timedelta(minutes=5)


class OverLimit(Exception):
    pass


class Limit(NamedTuple):
    """So much for each window of time, for whoever is named."""

    name: str
    most: int
    window: timedelta = HOUR
    optional: bool = True  # SPEED_RATE_LIMITS=off lifts it

    def take(self, who: str = "", amount: int = 1) -> bool:
        """Use that much, if so much is left."""
        if self.optional and not settings.SPEED_RATE_LIMITS:
            return True
        with_room = self._current(who).filter(used__lte=self.most - amount)
        if with_room.update(used=F("used") + amount):
            return True
        resets_at = clock.now() + self.window
        with transaction.atomic():
            Quota.objects.bulk_create([Quota(name=self._key(who), resets_at=resets_at)], ignore_conflicts=True)
            self._row(who).ended(self.window + _CLOCKS_DIFFER).update(used=0, resets_at=resets_at)
            return with_room.update(used=F("used") + amount) == 1

    def give_back(self, who: str) -> None:
        """A quota that is then unused leaves no row."""
        with transaction.atomic():
            self._row(who).update(used=F("used") - 1)
            self._row(who).filter(used__lte=0).delete()

    def is_spent_by(self, who: str) -> bool:
        return self._current(who).filter(used__gte=self.most).exists()

    def forget(self, who: str) -> None:
        self._row(who).delete()

    def _key(self, who: str) -> str:
        return f"{self.name} {who[:40]}"

    def _row(self, who: str) -> QuotaQuerySet:
        return Quota.objects.filter(name=self._key(who))

    def _current(self, who: str) -> QuotaQuerySet:
        return self._row(who).current(self.window + _CLOCKS_DIFFER)


class SharedLimit:
    """A share for each player, device or party, within a share for its address."""

    def __init__(self, name: str, each: int, address: int, window: timedelta = HOUR) -> None:
        self.each = Limit(name, each, window)
        self.address = Limit(f"all {name}", address, window)
        _shared_limits.append(self)

    def take(self, who: str, address: str, amount: int = 1) -> bool:
        """A refusal uses nothing and adds no row, so the address's share also bounds the quotas themselves."""
        if not settings.SPEED_RATE_LIMITS:
            return True
        with transaction.atomic():
            allowed = self.address.take(address, amount) and self.each.take(who, amount)
            transaction.set_rollback(not allowed)
        return allowed

    def give_back(self, who: str, address: str) -> None:
        if settings.SPEED_RATE_LIMITS:
            with transaction.atomic():
                self.address.give_back(address)
                self.each.give_back(who)

    def is_spent_by(self, who: str) -> bool:
        return self.each.is_spent_by(who)


_shared_limits: list[SharedLimit] = []

# Each request that makes a table grow, and the rows that it adds.
ROOMS = SharedLimit("new rooms", each=120, address=3000)  # a room and its seats
STRANGER_SEARCHES = SharedLimit("stranger searches", each=600, address=30_000)  # a room for every two
DEALS = SharedLimit("deals", each=600, address=40_000)  # a replay, once the round ends
PARTIES = SharedLimit("parties", each=120, address=1200)  # a party
JOINS = SharedLimit("joins", each=120, address=10_000)  # a member, or a claim to a member's place
PARTY_PLACES = SharedLimit("party places", each=640, address=10_000)  # matches: a start takes one for each member
NAMES = SharedLimit("names", each=60, address=5000)  # a player
DEVICE_LINKS = SharedLimit("device links", each=120, address=2000)  # a link, and then a device
NEW_SAVES = Limit("saves", 5000)  # a save slot, for an address
SAVE_UPLOADS = SharedLimit("save uploads", each=300, address=40_000)  # a replay, if the round is over
UPLOAD_BYTES = Limit("upload bytes", 50 * 1024 * 1024)  # the size of both, for an address
SEAT_REQUESTS = Limit("seat requests", 5, timedelta(minutes=10), optional=False)  # for an address, in one room

# Guesses. The page promises a wait of ten minutes, whichever share has run out.
WRONG_CODES = SharedLimit("wrong codes", each=10, address=100, window=timedelta(minutes=10))
SIGN_INS = Limit("sign-ins", 5, timedelta(minutes=15), optional=False)


def forget(who: str) -> None:
    """Delete the quotas of a player or a device."""
    for limit in _shared_limits:
        limit.each.forget(who)


def ended_quotas() -> QuotaQuerySet:
    return Quota.objects.ended(HOUR + _CLOCKS_DIFFER)


def address_key(address: str) -> str:
    """Stands for an address in the database. One IPv6 subscriber has a whole /64."""
    try:
        parsed = ip_address(address)
    except ValueError:
        pass
    else:
        if isinstance(parsed, IPv6Address):
            address = str(parsed.ipv4_mapped or ip_network((int(parsed), 64), strict=False))
    return salted_hmac("address", address, settings.SPEED_ADDRESS_KEY, algorithm="sha256").hexdigest()[:32]
