import django.db.models.deletion
from django.db import migrations, models

from playhead_server.db.operations import store_inline, store_uncompressed


class Migration(migrations.Migration):
    dependencies = [
        ("storage", "0001_initial"),
        ("tenancy", "0002_conventions"),
    ]

    operations = [
        migrations.CreateModel(
            name="SegmentFilter",
            fields=[
                (
                    "segment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="filter",
                        serialize=False,
                        to="storage.segment",
                    ),
                ),
                ("version", models.SmallIntegerField()),
                ("bits", models.BinaryField()),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenancy.project",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["version"], name="filters_by_version")],
            },
        ),
        store_uncompressed("storage_segmentfilter", "bits"),
        store_inline("storage_segmentfilter"),
    ]
