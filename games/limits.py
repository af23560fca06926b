"""How much one address may use. Counted in the database, so that all workers agree."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import Quota

MESSAGE_BYTES = 4096
COMMANDS_PER_SECOND = 30
COMMAND_BURST = 60
SOCKETS_PER_ADDRESS = 1000
WATCHERS_PER_ROOM = 50


class Limit(NamedTuple):
    name: str
    most: int
    window: timedelta
    optional: bool = True  # SPEED_RATE_LIMITS=off lifts it

    def take(self, who: str = "") -> bool:
        """Use one, if any is left."""
        if self.optional and not settings.SPEED_RATE_LIMITS:
            return True
        now, name = timezone.now(), f"{self.name} {who}"
        Quota.objects.bulk_create([Quota(name=name, resets_at=now + self.window)], ignore_conflicts=True)
        quota = Quota.objects.filter(name=name)
        quota.filter(resets_at__lte=now).update(used=0, resets_at=now + self.window)
        return quota.filter(used__lt=self.most).update(used=F("used") + 1) == 1

    def give_back(self, who: str) -> None:
        Quota.objects.filter(name=f"{self.name} {who}", used__gt=0).update(used=F("used") - 1)


class OverLimit(Exception):
    pass


NEW_ROOMS = Limit("rooms", 120, timedelta(hours=1))
NEW_SAVES = Limit("saves", 1200, timedelta(hours=1))
SEARCHES = Limit("searches", 600, timedelta(hours=1))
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
