"""Both held only sockets that were open, and `Connection` now has them all."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0025_remove_player_set_at")]

    operations = [migrations.DeleteModel("Listener"), migrations.DeleteModel("Seeker")]
