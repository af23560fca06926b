"""A freed guest kept the row of their seat until someone else came. Now the row alone says who holds it."""

from typing import Any

from django.db import migrations

from games.engine import stored


def release_freed_seats(apps: Any, editor: Any) -> None:
    guests = apps.get_model("games", "Seat").objects.filter(number=1, room__state__contains='"evicted"')
    for seat in guests.select_related("room"):
        table = stored.load(seat.room.state)
        if table and seat.id <= table.sitters[1].evicted:
            apps.get_model("games", "FormerSeat").objects.create(room=seat.room, browser=seat.browser, moved=False)
            seat.delete()
    if editor.connection.vendor == "postgresql":
        # Later migrations share this transaction, and cannot alter a table that has checks pending.
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("games", "0002_endings_and_seats")]
    operations = [migrations.RunPython(release_freed_seats, migrations.RunPython.noop)]
