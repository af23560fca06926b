from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0017_fill_replays_room_kinds")]

    operations = [migrations.RemoveField(model_name="replay", name="between_friends")]
