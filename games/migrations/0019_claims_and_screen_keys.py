import django.db.models.deletion
from django.db import migrations, models

import games.codes
import games.models.clock


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0018_remove_replay_between_friends"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="expelled_at",
            field=models.DateTimeField(help_text="When the host removed them. They cannot join again.", null=True),
        ),
        migrations.AddField(
            model_name="member",
            name="name_fixed",
            field=models.BooleanField(default=False, help_text="The host replaced it, so its owner cannot change it."),
        ),
        migrations.AddField(
            model_name="party",
            name="screen_key",
            field=models.CharField(default=games.codes.new_code, editable=False, max_length=32),
        ),
        migrations.AlterField(
            model_name="member",
            name="keeps_place",
            field=models.BooleanField(default=False, help_text="Went only after the party had ended."),
        ),
        migrations.AlterField(
            model_name="member",
            name="left",
            field=models.BooleanField(default=False, help_text="Went by their own choice."),
        ),
        migrations.AlterField(
            model_name="member",
            name="name",
            field=models.TextField(blank=True, help_text="Empty once the player has been forgotten."),
        ),
        migrations.AlterField(
            model_name="member",
            name="removed",
            field=models.BooleanField(
                default=False, help_text="Is out of the party: has `left`, was expelled, or both."
            ),
        ),
        migrations.AlterField(
            model_name="party",
            name="last_active",
            field=models.DateTimeField(
                db_index=True, default=games.models.clock.now, editable=False, verbose_name="last activity"
            ),
        ),
        migrations.AlterField(
            model_name="result",
            name="played",
            field=models.BooleanField(default=True, help_text="A card was laid, or someone resigned."),
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player", models.CharField(db_index=True, max_length=64)),
                ("at", models.DateTimeField(default=games.models.clock.now)),
                ("declined", models.BooleanField(default=False)),
                (
                    "member",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="games.member"
                    ),
                ),
                (
                    "party",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="games.party"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("party", "player"), name="one_claim_per_player")],
            },
        ),
    ]
