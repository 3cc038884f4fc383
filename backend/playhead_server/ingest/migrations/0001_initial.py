import django.db.models.deletion
from django.db import migrations, models

from playhead_server.db.operations import store_uncompressed


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenancy", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Quarantined",
            fields=[
                ("blob_id", models.UUIDField()),
                ("span_count", models.IntegerField()),
                ("weight", models.BigIntegerField()),
                ("received_at", models.DateTimeField()),
                ("blob", models.BinaryField()),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("reason", models.TextField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tenancy.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("blob_id", models.UUIDField()),
                ("span_count", models.IntegerField()),
                ("weight", models.BigIntegerField()),
                ("received_at", models.DateTimeField()),
                ("blob", models.BinaryField()),
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("stored_bytes", models.IntegerField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tenancy.project"
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenancy.tenant",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["tenant", "id"], name="batches_in_order")],
            },
        ),
        store_uncompressed("ingest_batch", "blob"),
    ]
