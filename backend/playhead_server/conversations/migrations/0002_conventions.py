import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="cost_counts",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="event",
            name="cost_is_reported",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="event",
            name="first_token_ns",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="lacks_content",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="event",
            name="was_cut",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "trace_id", "digest", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("digest", models.BigIntegerField()),
                ("span_id", models.BigIntegerField()),
                ("has_content", models.BooleanField()),
                (
                    "trace",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="conversations.trace",
                    ),
                ),
            ],
        ),
    ]
