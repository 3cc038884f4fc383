from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Refusal",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "project_id", "code", "day", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("project_id", models.UUIDField()),
                ("code", models.TextField()),
                ("day", models.DateField()),
                ("count", models.BigIntegerField()),
                ("last_at", models.DateTimeField()),
                ("last_message", models.TextField()),
            ],
        ),
    ]
