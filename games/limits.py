"""How much one address may use. Counted in the database, so that all workers agree."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from django.conf import settings
from django.db.models import F, Q
from django.utils.crypto import salted_hmac

from .models import Quota, clock

MESSAGE_BYTES = 4096
BODY_BYTES = 64 * 1024
SAVE_BYTES = 32 * 1024
REQUEST_SECONDS = 15
COMMANDS_PER_SECOND = 30
COMMAND_BURST = 60
REACTIONS_PER_SECOND = 0.5
REACTION_BURST = 3
SOCKETS_PER_ADDRESS = 1000
WATCHERS_PER_ROOM = 50
WATCHERS_PER_MATCH = 100  # a whole party may watch its last


class Limit(NamedTuple):
    name: str
    most: int
    window: timedelta
    optional: bool = True  # SPEED_RATE_LIMITS=off lifts it

    def take(self, who: str = "") -> bool:
        """Use one, if any is left."""
        if self.optional and not settings.SPEED_RATE_LIMITS:
            return True
        now, name = clock.now(), f"{self.name} {who}"
        # A window that ends further off than it is long began under a wrong clock.
        current = Q(resets_at__gt=now, resets_at__lte=now + self.window + timedelta(minutes=5))
        quota = Quota.objects.filter(name=name)

        def took() -> bool:
            return quota.filter(current, used__lt=self.most).update(used=F("used") + 1) == 1

        if took():
            return True
        Quota.objects.bulk_create([Quota(name=name, resets_at=now + self.window)], ignore_conflicts=True)
        quota.exclude(current).update(used=0, resets_at=now + self.window)
        return took()

    def give_back(self, who: str) -> None:
        Quota.objects.filter(name=f"{self.name} {who}", used__gt=0).update(used=F("used") - 1)

    def forget(self, who: str) -> None:
        Quota.objects.filter(name=f"{self.name} {who}").delete()


class OverLimit(Exception):
    pass


NEW_ROOMS = Limit("rooms", 120, timedelta(hours=1))
NEW_SAVES = Limit("saves", 1200, timedelta(hours=1))
UPLOADS = Limit("uploads", 300, timedelta(hours=1))  # for a browser
ADDRESS_UPLOADS = Limit("all uploads", 20_000, timedelta(hours=1))
SEARCHES = Limit("searches", 600, timedelta(hours=1))
SEAT_REQUESTS = Limit("seat requests", 5, timedelta(minutes=10), optional=False)  # for an address, in one room
GUESSES = Limit("guesses", 10, timedelta(minutes=10))  # wrong party codes, for a browser
ADDRESS_GUESSES = Limit("all guesses", 300, timedelta(minutes=30))
SIGN_INS = Limit("sign-ins", 5, timedelta(minutes=15), optional=False)


def address_key(address: str) -> str:
    """Stands for an address in the database. One IPv6 subscriber has a whole /64."""
    try:
        parsed = ip_address(address)
    except ValueError:
        pass
    else:
        if isinstance(parsed, IPv6Address):
            address = str(parsed.ipv4_mapped or ip_network((int(parsed), 64), strict=False))
    return salted_hmac("address", address, algorithm="sha256").hexdigest()[:32]
