import django.db.models.deletion
from django.db import migrations, models

import games.models.clock

_OUTCOMES = [
    ("open", "Open"),
    ("away", "Asker Away"),
    ("declined", "Declined"),
    ("returned", "Returned"),
    ("taken", "Taken"),
]


class Migration(migrations.Migration):
    dependencies = [("games", "0021_claims_are_rows")]

    operations = [
        migrations.AddField(
            "player",
            "seen_at",
            models.DateTimeField(
                db_index=True, default=games.models.clock.now, help_text="Their last visit, to within a day."
            ),
        ),
        # No release has stored a row in it.
        migrations.DeleteModel("Device"),
        migrations.CreateModel(
            "Device",
            [
                (
                    "id",
                    models.CharField(
                        help_text="The hash of its key.", max_length=64, primary_key=True, serialize=False
                    ),
                ),
                (
                    "browser",
                    models.CharField(blank=True, help_text="Its kind, such as `Firefox · Android`.", max_length=40),
                ),
                (
                    "seen_at",
                    models.DateTimeField(
                        help_text="Empty until it visits, if it was linked before version 2.", null=True
                    ),
                ),
                (
                    "player",
                    models.ForeignKey("games.player", django.db.models.deletion.CASCADE, related_name="devices"),
                ),
            ],
        ),
        migrations.CreateModel(
            "ForgottenDevice",
            [
                (
                    "mark",
                    models.CharField(
                        help_text="A hash of its id, so it leads to no other row.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=games.models.clock.now)),
            ],
        ),
        migrations.RemoveField("devicelink", "sealed_key"),
        migrations.RenameField("devicelink", "player", "device"),
        migrations.AlterField(
            "devicelink",
            "device",
            models.CharField(db_index=True, help_text="The device that made it.", max_length=64),
        ),
        migrations.AddField(
            "devicelink",
            "browser",
            models.CharField(blank=True, help_text="That device's kind of browser.", max_length=40),
        ),
        # A request lasted two minutes, and only while its asker's page was open.
        migrations.DeleteModel("SeatRequest"),
        migrations.CreateModel(
            "SeatRequest",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player", models.CharField(db_index=True, max_length=64)),
                ("expires_at", models.DateTimeField()),
                ("outcome", models.CharField(choices=_OUTCOMES, default="open", max_length=8)),
                (
                    "room",
                    models.ForeignKey("games.room", django.db.models.deletion.CASCADE, related_name="seat_requests"),
                ),
            ],
        ),
    ]
