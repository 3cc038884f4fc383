from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0002_conventions"),
    ]

    operations = [
        migrations.AddField(
            model_name="quarantined",
            name="trace_key",
            field=models.UUIDField(db_index=True, null=True),
        ),
    ]
