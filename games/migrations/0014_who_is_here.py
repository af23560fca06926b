"""One row for each open socket, of any kind, and a stored due time for each table.

No socket is open during an upgrade, so the table of connections is made anew.
"""

import django.db.models.deletion
from django.db import migrations, models

import games.models.clock

CASCADE = django.db.models.deletion.CASCADE


class Migration(migrations.Migration):
    dependencies = [("games", "0013_foreign_keys_and_indexes")]

    operations = [
        migrations.DeleteModel("Connection"),
        migrations.AddField(
            "storedtable",
            "due_at",
            models.BigIntegerField(
                editable=False, help_text="When a clock runs out, in milliseconds of the tables' time.", null=True
            ),
        ),
        migrations.AlterField(
            "storedtable",
            "created_at",
            models.DateTimeField(db_index=True, default=games.models.clock.now, editable=False),
        ),
        migrations.AddIndex(
            "storedtable",
            models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="running_clocks"),
        ),
        migrations.AlterField(
            "worker",
            "alone_at",
            models.CharField(blank=True, help_text="Without Redis: its machine and folder.", max_length=64),
        ),
        migrations.AlterField(
            "worker",
            "failing",
            models.CharField(blank=True, help_text="The store that cannot take a move.", max_length=16),
        ),
        migrations.CreateModel(
            "Connection",
            [
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("worker", models.ForeignKey("games.worker", CASCADE)),
                (
                    "kind",
                    models.CharField(
                        choices=[("table", "Table"), ("party", "Party"), ("search", "Search"), ("notices", "Notices")],
                        default="table",
                        max_length=7,
                    ),
                ),
                ("player", models.CharField(db_index=True, max_length=64)),
                ("device", models.CharField(max_length=64)),
                ("address", models.CharField(db_index=True, max_length=32)),
                ("since", models.DateTimeField(default=games.models.clock.now)),
                ("table", models.ForeignKey("games.storedtable", CASCADE, null=True, related_name="connections")),
                ("seat", models.PositiveSmallIntegerField(null=True)),
                ("party", models.ForeignKey("games.party", CASCADE, null=True, related_name="connections")),
                (
                    "found",
                    models.ForeignKey(
                        "games.storedtable",
                        CASCADE,
                        help_text="The room that a search has led to.",
                        null=True,
                        related_name="+",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("kind", "search")), fields=["since"], name="searches")]
            },
        ),
    ]
