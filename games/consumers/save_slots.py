"""A device's save slots, which its page uploads to and a program plays at."""

from django.db import transaction

from ..deals import fresh_table
from ..engine import stored
from ..engine.table import Mode
from ..identity import hold
from ..limits import NEW_SAVES, OverLimit
from ..models import SaveSlot, StoredTable, clock


@transaction.atomic
def save_slot(device: str, address: str, mode: Mode, day: str = "") -> SaveSlot:
    """Finds or makes it. It is renewed first, since with Redis the cleanup would learn of its use too late."""
    player = hold(device)
    owner = player if day else device  # A player has one try at the daily deal, on whichever device.
    mine = SaveSlot.objects.filter(owner=owner, mode=mode, day=day)
    if StoredTable.objects.filter(code__in=mine.values("code")).update(last_active=clock.now()):
        return mine.get()
    if not NEW_SAVES.take(address):
        raise OverLimit
    state = stored.dump(fresh_table(mode, day))
    return SaveSlot.objects.get_or_create(owner=owner, mode=mode, day=day, defaults={"state": state})[0]
