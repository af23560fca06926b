"""Deleting a party with its names, and ending its matches."""

from django.db import transaction
from django.db.models import QuerySet

from ..models import Match, Party, PastMatch, StoredTable
from ..ordering import forget


def delete_parties(parties: QuerySet[Party]) -> None:
    with transaction.atomic():
        codes = list(parties.order_by("code").select_for_update().values_list("code", flat=True))
        rooms = [
            room
            for model in (Match, PastMatch)
            for room in model.objects.filter(party__in=codes).values_list("room", flat=True)
        ]
        StoredTable.objects.filter(code__in=StoredTable.objects.lock(rooms)).delete()
        Party.objects.filter(code__in=codes).delete()
    forget(rooms)
