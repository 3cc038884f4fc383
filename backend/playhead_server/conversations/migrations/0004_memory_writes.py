import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0003_tool_name"),
        ("tenancy", "0002_conventions"),
    ]

    operations = [
        migrations.CreateModel(
            name="MemoryWrite",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("span_id", models.BigIntegerField()),
                ("start_ns", models.BigIntegerField()),
                ("key_digest", models.BigIntegerField(null=True)),
                ("content_digest", models.BigIntegerField(null=True)),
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
                (
                    "trace",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="conversations.trace",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "key_digest", "start_ns"], name="memory_writes_by_key"),
                    models.Index(fields=["project", "content_digest", "start_ns"], name="memory_writes_by_content"),
                ],
            },
        ),
    ]
