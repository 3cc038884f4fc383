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
            name="Chunk",
            fields=[
                ("trace_key", models.UUIDField(db_index=True)),
                ("span_ids", models.BinaryField()),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("weight", models.BigIntegerField()),
                ("received_at", models.DateTimeField()),
                ("blob", models.BinaryField()),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenancy.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("day", models.DateField()),
                ("weight", models.BigIntegerField()),
                ("sealed_at", models.DateTimeField()),
                ("wrapped_key", models.BinaryField()),
                ("blob", models.BinaryField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tenancy.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SegmentPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("trace_key", models.UUIDField(db_index=True)),
                ("span_ids", models.BinaryField()),
                (
                    "segment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING, related_name="parts", to="storage.segment"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        store_uncompressed("storage_chunk", "blob"),
        store_uncompressed("storage_segment", "blob"),
    ]
