from django.apps.registry import Apps
from django.db import migrations


def fill(apps: Apps, _editor: object) -> None:
    """A round whose room has gone keeps an empty kind, unless the replay or its party still knows."""
    names = "Replay", "Room", "Result", "Best"
    replays, rooms, results, bests = (apps.get_model("games", name).objects for name in names)
    for kind in ("friends", "strangers", "match"):
        replays.filter(room__in=rooms.filter(kind=kind).values("code")).update(room_kind=kind)
    replays.filter(id__in=results.values("replay")).update(room_kind="match")
    replays.filter(between_friends=True).update(room_kind="friends")

    # Format 1 had no strict play. Since then the daily deal and rounds with strangers have always had it.
    replays.filter(format=1).update(strict=False)
    replays.filter(format=2).exclude(day="").update(strict=True)
    replays.filter(format=2, room_kind="strangers").update(strict=True)
    for strict in (True, False):
        bests.filter(replay__in=replays.filter(strict=strict).values("id")).update(strict=strict)


class Migration(migrations.Migration):
    dependencies = [("games", "0016_challenges_and_room_kinds")]

    operations = [migrations.RunPython(fill)]
