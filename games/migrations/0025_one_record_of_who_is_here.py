"""Both held only sockets that were open, and `Connection` now has them all."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0024_no_shared_keys")]

    operations = [migrations.DeleteModel("Listener"), migrations.DeleteModel("Seeker")]
