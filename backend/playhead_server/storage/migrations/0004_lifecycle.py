from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [
        ("storage", "0003_old_filters"),
        ("tenancy", "0003_lifecycle"),
    ]

    operations = [
        migrations.CreateModel(
            name="DoomedObject",
            fields=[
                ("key", models.TextField(primary_key=True, serialize=False)),
                ("tenant_id", models.UUIDField(db_index=True)),
                ("project_id", models.UUIDField()),
                ("doomed_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(db_index=True)),
                ("attempts", models.IntegerField(default=0)),
                ("problem", models.TextField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="segment",
            name="is_cold",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="segment",
            name="object_key",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="segment",
            name="received_at",
            field=models.DateTimeField(default=timezone.now),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="segment",
            name="rewrite_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="segment",
            name="sent_bytes",
            field=models.BigIntegerField(default=0),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="segment",
            name="stored_bytes",
            field=models.BigIntegerField(default=0),
            preserve_default=False,
        ),
        migrations.AlterField(
            model_name="segment",
            name="blob",
            field=models.BinaryField(null=True),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("is_cold", False)), fields=["project", "received_at"], name="warm_segments"
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("rewrite_at__isnull", False)), fields=["rewrite_at"], name="stale_segments"
            ),
        ),
        migrations.RunSQL(
            "UPDATE storage_segment SET received_at = sealed_at, sent_bytes = weight, stored_bytes = length(blob)",
            migrations.RunSQL.noop,
        ),
    ]
