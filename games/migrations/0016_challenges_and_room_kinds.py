import django.db.models.deletion
from django.db import migrations, models

import games.codes


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0015_due_clocks"),
    ]

    operations = [
        migrations.AddField(
            model_name="best",
            name="strict",
            field=models.BooleanField(blank=True, help_text="Null where it was not recorded.", null=True),
        ),
        migrations.AddField(
            model_name="replay",
            name="level_changed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="replay",
            name="room_kind",
            field=models.CharField(
                blank=True,
                choices=[("friends", "Friends"), ("strangers", "Strangers"), ("match", "Match")],
                max_length=9,
            ),
        ),
        migrations.AddField(
            model_name="replay",
            name="strict",
            field=models.BooleanField(blank=True, help_text="Null where it was not recorded.", null=True),
        ),
        migrations.AddField(
            model_name="replay",
            name="try_number",
            field=models.PositiveIntegerField(blank=True, help_text="Of a try at a challenge, from 1.", null=True),
        ),
        migrations.AlterField(
            model_name="dailyfinish",
            name="zone",
            field=models.SmallIntegerField(default=0, help_text="In minutes east of UTC."),
        ),
        migrations.AlterField(
            model_name="replay",
            name="coached",
            field=models.PositiveSmallIntegerField(db_index=True, default=0, help_text="The version of `figures`."),
        ),
        migrations.AlterField(
            model_name="replay",
            name="ended",
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AlterField(
            model_name="replay",
            name="notes",
            field=models.JSONField(
                blank=True, help_text="Each player's lag, the stalls, and a forfeit's reason.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="replay",
            name="pauses",
            field=models.IntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="replay",
            name="room",
            field=models.CharField(
                blank=True, help_text="Its code, which stays after the room has gone.", max_length=32
            ),
        ),
        migrations.AlterField(
            model_name="replay",
            name="time_ms",
            field=models.BigIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "code",
                    models.CharField(
                        default=games.codes.new_code, editable=False, max_length=32, primary_key=True, serialize=False
                    ),
                ),
                ("language", models.CharField(help_text="Its sender's, for the link's preview.", max_length=8)),
                ("replay", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="games.replay")),
            ],
        ),
        migrations.CreateModel(
            name="Tries",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player", models.CharField(max_length=64)),
                ("deal", models.CharField(help_text="A hash of its cards.", max_length=64)),
                ("begun", models.PositiveIntegerField(default=0)),
                ("token", models.CharField(blank=True, help_text="The page's name for the latest try.", max_length=32)),
                (
                    "challenge",
                    models.ForeignKey(
                        help_text="The first that they met.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.challenge",
                    ),
                ),
                (
                    "first_finished",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="games.replay"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "tries",
                "constraints": [models.UniqueConstraint(fields=("player", "deal"), name="one_count_of_tries")],
            },
        ),
    ]
