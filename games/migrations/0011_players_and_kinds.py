import django.db.models.deletion
from django.db import migrations, models

_OF_A_PLAYER = (
    "seat",
    "formerseat",
    "seatrequest",
    "member",
    "best",
    "dailyfinish",
    "seeker",
    "listener",
    "devicelink",
)
_KINDS = [("friends", "Friends"), ("strangers", "Strangers"), ("match", "Match")]


class Migration(migrations.Migration):
    dependencies = [("games", "0010_devices_and_counts")]

    operations = [
        # These name the fields that are renamed. Migration 0013 makes them again.
        migrations.RemoveConstraint("seat", "one_seat_per_holder"),
        migrations.RemoveConstraint("saveslot", "one_slot_per_mode"),
        migrations.RemoveConstraint("member", "one_member_per_browser"),
        migrations.RemoveConstraint("best", "one_best_of_each"),
        migrations.RemoveConstraint("dailyfinish", "one_finish_a_day"),
        migrations.RemoveIndex("replay", "first_players_rounds"),
        migrations.RemoveIndex("replay", "second_players_rounds"),
        *(migrations.RenameField(model, "browser", "player") for model in _OF_A_PLAYER),
        migrations.RenameField("saveslot", "browser", "owner"),
        migrations.RenameField("player", "browser", "id"),
        migrations.RenameField("replay", "first_browser", "first_player"),
        migrations.RenameField("replay", "second_browser", "second_player"),
        migrations.RenameField("match", "room", "room_code"),
        migrations.RenameField("pastmatch", "room", "room_code"),
        migrations.AddField(
            "room", "kind", models.CharField(choices=_KINDS, default="friends", editable=False, max_length=9)
        ),
        migrations.AddField(
            "room",
            "party",
            models.ForeignKey(
                "games.party", django.db.models.deletion.CASCADE, related_name="rooms", editable=False, null=True
            ),
        ),
        migrations.AddField(
            "match",
            "room",
            models.OneToOneField("games.room", django.db.models.deletion.SET_NULL, related_name="match", null=True),
        ),
        migrations.AddField(
            "pastmatch",
            "room",
            models.OneToOneField("games.room", django.db.models.deletion.CASCADE, related_name="past_match", null=True),
        ),
    ]
