from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def fill(apps: Apps, _editor: object) -> None:
    names = "Room", "Party", "Member", "Match", "PastMatch", "Seat", "SeatRequest"
    rooms, parties, members, matches, past, seats, requests = (apps.get_model("games", name).objects for name in names)

    # These had no foreign keys in the database, so some may point at rows that are gone.
    requests.exclude(seat_id__in=seats.values("id")).delete()
    past.exclude(party_id__in=parties.values("code")).delete()
    past.exclude(room_code__in=rooms.values("code")).delete()
    past.exclude(first_id__in=members.values("id")).update(first=None)
    past.exclude(second_id__in=members.values("id")).update(second=None)

    rooms.filter(strangers=True).update(kind="strangers")
    for played in (matches, past):
        played.filter(room_code__in=rooms.values("code")).update(room_id=F("room_code"))
        party = Subquery(played.filter(room_id=OuterRef("pk")).values("party_id"))
        rooms.filter(pk__in=played.values("room_id")).update(kind="match", party_id=party)


class Migration(migrations.Migration):
    dependencies = [("games", "0011_players_and_kinds")]

    operations = [migrations.RunPython(fill)]
