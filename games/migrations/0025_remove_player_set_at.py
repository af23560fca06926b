from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0024_no_shared_keys")]

    operations = [migrations.RemoveField("player", "set_at")]
