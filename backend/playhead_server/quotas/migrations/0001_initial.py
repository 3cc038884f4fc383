import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenancy", "0004_teams"),
    ]

    operations = [
        migrations.CreateModel(
            name="Measurement",
            fields=[
                (
                    "tenant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="measurement",
                        serialize=False,
                        to="tenancy.tenant",
                    ),
                ),
                ("stored_bytes", models.BigIntegerField()),
                ("events", models.BigIntegerField()),
                ("measured_at", models.DateTimeField()),
                ("due_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Quota",
            fields=[
                (
                    "tenant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="quota",
                        serialize=False,
                        to="tenancy.tenant",
                    ),
                ),
                ("ingest_spans_per_second", models.BigIntegerField(null=True)),
                ("backlog_bytes", models.BigIntegerField(null=True)),
                ("storage_bytes", models.BigIntegerField(null=True)),
                ("api_requests_per_second", models.BigIntegerField(null=True)),
                ("ingest_paid_until", models.FloatField(default=0)),
                ("api_paid_until", models.FloatField(default=0)),
                ("api_refused_at", models.DateTimeField(null=True)),
            ],
        ),
    ]
