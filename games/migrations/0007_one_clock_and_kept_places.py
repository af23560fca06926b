from django.db import migrations, models

from games.models import clock

# Only a default in Python changes, so no table has to be rebuilt or locked.
ONE_CLOCK: list[migrations.operations.base.Operation] = [
    migrations.AlterField("party", "host_seen_at", models.DateTimeField(default=clock.now, editable=False)),
    migrations.AlterField(
        "party", "last_active", models.DateTimeField(default=clock.now, editable=False, verbose_name="last activity")
    ),
    migrations.AlterField("replay", "finished_at", models.DateTimeField(db_index=True, default=clock.now)),
    migrations.AlterField("result", "at", models.DateTimeField(default=clock.now)),
    migrations.AlterField("seeker", "seen_at", models.DateTimeField(db_index=True, default=clock.now)),
    migrations.AlterField("seeker", "since", models.DateTimeField(default=clock.now)),
    migrations.AlterField("storedtable", "created_at", models.DateTimeField(default=clock.now, editable=False)),
    migrations.AlterField(
        "storedtable",
        "last_active",
        models.DateTimeField(default=clock.now, editable=False, verbose_name="last activity"),
    ),
    migrations.AlterField("worker", "seen_at", models.DateTimeField(default=clock.now)),
]


class Migration(migrations.Migration):
    dependencies = [("games", "0006_parties")]
    operations = [
        migrations.AddField(
            "member",
            "keeps_place",
            models.BooleanField(db_default=False, help_text="Was removed only after the party had ended."),
        ),
        migrations.SeparateDatabaseAndState(state_operations=ONE_CLOCK),
    ]
