from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0020_fill_claims_and_screen_keys")]

    operations = [migrations.RemoveField(model_name="member", name="claimed_by")]
