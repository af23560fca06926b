from django.db import migrations, models

_HOWS = [("moved", "Moved"), ("freed", "Freed"), ("given", "Given"), ("left", "Left")]


class Migration(migrations.Migration):
    dependencies = [("games", "0023_shared_keys_become_players")]

    operations = [
        migrations.RemoveField("player", "former_browsers"),
        migrations.RemoveField("formerseat", "moved"),
        migrations.AlterField("formerseat", "how", models.CharField(choices=_HOWS, max_length=8)),
    ]
