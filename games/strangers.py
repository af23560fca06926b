"""Pairing two browsers that are both waiting. Each asks once a second, on any worker."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from .limits import SEARCHES, OverLimit
from .models import Room, Seeker
from .seating import open_room

PRESENT = timedelta(seconds=3)
FORGOTTEN = timedelta(seconds=15)


@transaction.atomic
def seek(browser: str, address: str) -> Room | None:
    """The browser's room, once it has been paired."""
    now = timezone.now()
    me = Seeker.objects.select_for_update().filter(browser=browser).first()
    if me is None or me.seen_at < now - FORGOTTEN:
        if not SEARCHES.take(address):
            raise OverLimit
        Seeker.objects.update_or_create(browser=browser, defaults={"since": now, "seen_at": now, "room": None})
        return None
    room = me.room or _pair(me)
    if room:
        me.delete()
    else:
        me.seen_at = now
        me.save()
    return room


def stop_seeking(browser: str) -> None:
    Seeker.objects.filter(browser=browser).delete()


def _pair(me: Seeker) -> Room | None:
    other = (
        Seeker.objects.select_for_update(skip_locked=True)
        .exclude(browser=me.browser)
        # It has asked since we last did, so it did not just vanish before we came.
        .filter(room=None, seen_at__gt=max(me.seen_at, timezone.now() - PRESENT))
        # It has asked twice, so this is no stray request that was overtaken by its goodbye.
        .filter(seen_at__gt=F("since"))
        .order_by("since")
        .first()
    )
    if other is None:
        return None
    other.room = open_room(other.browser, me.browser, strangers=True)
    other.save()
    return other.room
