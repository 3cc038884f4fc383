from django.db import migrations, models

from playhead_server.db.operations import append_only


class Migration(migrations.Migration):
    initial = True

    dependencies = [("tenancy", "0004_teams")]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("tenant_id", models.UUIDField()),
                ("project_id", models.UUIDField(null=True)),
                ("time", models.DateTimeField()),
                ("actor", models.TextField()),
                ("token_id", models.UUIDField(null=True)),
                ("address", models.TextField(null=True)),
                ("action", models.TextField()),
                ("target", models.UUIDField()),
                ("details", models.JSONField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["tenant_id", "-id"], name="audit_newest_first"),
                    models.Index(fields=["target"], name="audit_by_target"),
                ],
            },
        ),
        append_only("audit_entry", "EXISTS (SELECT 1 FROM tenancy_datakey WHERE tenant_id = OLD.tenant_id)"),
    ]
