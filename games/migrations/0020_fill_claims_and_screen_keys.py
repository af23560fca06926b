from django.apps.registry import Apps
from django.db import migrations
from django.db.models.functions import Length, Now

from games.codes import new_code

HASH_LENGTH = 64


def fill(apps: Apps, _editor: object) -> None:
    parties, members, claims = (apps.get_model("games", name).objects for name in ("Party", "Member", "Claim"))

    # The new column's default was worked out once, for all rows.
    for code in list(parties.values_list("code", flat=True)):
        parties.filter(code=code).update(screen_key=new_code())

    members.filter(removed=True, left=False).update(expelled_at=Now())
    # A forgotten member had a dash for a name, and a random code in place of a player. Anyone else typed their dash.
    members.alias(length=Length("player")).filter(name="—", length__lt=HASH_LENGTH).update(name="")

    for member in members.exclude(claimed_by=""):
        claims.get_or_create(party_id=member.party_id, player=member.claimed_by, defaults={"member": member})


class Migration(migrations.Migration):
    dependencies = [("games", "0019_claims_and_screen_keys")]

    operations = [migrations.RunPython(fill)]
