import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0012_fill_kinds"),
    ]

    operations = [
        migrations.CreateModel(
            name="Device",
            fields=[
                (
                    "id",
                    models.CharField(
                        help_text="The hash of its key.", max_length=64, primary_key=True, serialize=False
                    ),
                ),
                ("player", models.CharField(db_index=True, max_length=64)),
            ],
        ),
        migrations.DeleteModel(
            name="Asset",
        ),
        migrations.RemoveField(
            model_name="match",
            name="room_code",
        ),
        migrations.RemoveField(
            model_name="pastmatch",
            name="room_code",
        ),
        migrations.RemoveField(
            model_name="room",
            name="strangers",
        ),
        migrations.AlterField(
            model_name="devicelink",
            name="used_by",
            field=models.CharField(blank=True, db_index=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="formerseat",
            name="how",
            field=models.CharField(
                blank=True, default="", help_text="`given` away, or `left` by its holder.", max_length=8
            ),
        ),
        migrations.AlterField(
            model_name="handover",
            name="used",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="member",
            name="claimed_by",
            field=models.CharField(
                blank=True, db_index=True, default="", help_text="A browser that asks for the place.", max_length=64
            ),
        ),
        migrations.AlterField(
            model_name="member",
            name="keeps_place",
            field=models.BooleanField(default=False, help_text="Was removed only after the party had ended."),
        ),
        migrations.AlterField(
            model_name="member",
            name="left",
            field=models.BooleanField(default=False, help_text="Is `removed` by their own choice, and may join again."),
        ),
        migrations.AlterField(
            model_name="party",
            name="host",
            field=models.CharField(db_index=True, editable=False, max_length=64),
        ),
        migrations.AlterField(
            model_name="party",
            name="locked",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="party",
            name="offered_only",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="party",
            name="waiting",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="pastmatch",
            name="first",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="games.member"
            ),
        ),
        migrations.AlterField(
            model_name="pastmatch",
            name="party",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="past_matches", to="games.party"
            ),
        ),
        migrations.AlterField(
            model_name="pastmatch",
            name="second",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="games.member"
            ),
        ),
        migrations.AlterField(
            model_name="result",
            name="played",
            field=models.BooleanField(
                default=True, help_text="A card was laid, and the table itself named the winner."
            ),
        ),
        migrations.AlterField(
            model_name="result",
            name="replay",
            field=models.CharField(blank=True, db_index=True, max_length=32),
        ),
        migrations.AlterField(
            model_name="room",
            name="counted",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="room",
            name="language",
            field=models.CharField(blank=True, default="", editable=False, max_length=8),
        ),
        migrations.AlterField(
            model_name="saveslot",
            name="owner",
            field=models.CharField(help_text="A device, or for a daily deal a player.", max_length=64),
        ),
        migrations.AlterField(
            model_name="saveslot",
            name="zone",
            field=models.SmallIntegerField(
                default=0, help_text="Where a daily deal is played, in minutes east of UTC."
            ),
        ),
        migrations.AlterField(
            model_name="seatrequest",
            name="seat",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="requests", to="games.seat"
            ),
        ),
        migrations.AddIndex(
            model_name="replay",
            index=models.Index(fields=["first_player", "finished_at"], name="rounds_in_first_seat"),
        ),
        migrations.AddIndex(
            model_name="replay",
            index=models.Index(fields=["second_player", "finished_at"], name="rounds_in_second_seat"),
        ),
        migrations.AddConstraint(
            model_name="best",
            constraint=models.UniqueConstraint(fields=("player", "kind", "figure"), name="one_best_of_each_kind"),
        ),
        migrations.AddConstraint(
            model_name="dailyfinish",
            constraint=models.UniqueConstraint(fields=("player", "day"), name="one_finish_each_day"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("party", "player"), name="one_member_per_player"),
        ),
        migrations.AddConstraint(
            model_name="saveslot",
            constraint=models.UniqueConstraint(fields=("owner", "mode", "day"), name="one_slot_per_owner"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("room", "player"), name="one_seat_per_player"),
        ),
    ]
