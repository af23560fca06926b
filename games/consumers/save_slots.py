"""A browser's save slots, which its page uploads to and a program plays at."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction

from ..deals import fresh_table
from ..engine import stored
from ..engine.table import Mode
from ..limits import NEW_SAVES, OverLimit
from ..models import SaveSlot, StoredTable, clock


@transaction.atomic
def save_slot(player: str, address: str, mode: Mode, day: str = "") -> SaveSlot:
    """Finds or makes it. It is renewed first, since with Redis the cleanup would learn of its use too late."""
    mine = SaveSlot.objects.filter(owner=player, mode=mode, day=day)
    if StoredTable.objects.filter(code__in=mine.values("code")).update(last_active=clock.now()):
        return mine.get()
    if not NEW_SAVES.take(address):
        raise OverLimit
    state = stored.dump(fresh_table(mode, day))
    return SaveSlot.objects.get_or_create(owner=player, mode=mode, day=day, defaults={"state": state})[0]


def renew_saves(players: Collection[str]) -> None:
    """A visit renews the cookie, so the browser's saves are renewed with it."""
    saves = SaveSlot.objects.filter(owner__in=players, played=True, day="")
    if codes := list(saves.filter(last_active__lt=clock.now() - timedelta(days=1)).values_list("code", flat=True)):
        StoredTable.objects.renew(codes)
