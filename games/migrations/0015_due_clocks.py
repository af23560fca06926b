"""Rounds with clocks that were left unfinished are looked at once, which gives each its true due time."""

from django.apps.registry import Apps
from django.db import migrations


def make_due(apps: Apps, _editor: object) -> None:
    with_clocks = apps.get_model("games", "Room").objects.exclude(kind="friends").values("pk")
    tables = apps.get_model("games", "StoredTable").objects.filter(pk__in=with_clocks)
    tables.exclude(state__contains='"phase":"finished"').update(due_at=0)


class Migration(migrations.Migration):
    dependencies = [("games", "0014_who_is_here")]

    operations = [migrations.RunPython(make_due, migrations.RunPython.noop)]
