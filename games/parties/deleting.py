"""Deleting a party with its names, and ending its matches."""

from django.db import transaction
from django.db.models import QuerySet

from ..models import Party, Room, StoredTable
from ..ordering import forget


def delete_parties(parties: QuerySet[Party]) -> None:
    with transaction.atomic():
        codes = list(parties.order_by("code").select_for_update().values_list("code", flat=True))
        rooms = StoredTable.objects.lock(Room.objects.filter(party__in=codes).values_list("code", flat=True))
        Party.objects.filter(code__in=codes).delete()
    forget(rooms)
