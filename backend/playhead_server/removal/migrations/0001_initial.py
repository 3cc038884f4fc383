import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("tenant_id", models.UUIDField(db_index=True)),
                (
                    "scope",
                    models.TextField(
                        choices=[
                            ("end_users", "End Users"),
                            ("conversations", "Conversations"),
                            ("project", "Project"),
                            ("tenant", "Tenant"),
                        ]
                    ),
                ),
                ("project_id", models.UUIDField(null=True)),
                ("requester_id", models.UUIDField()),
                ("requester", models.TextField()),
                ("requested_at", models.DateTimeField()),
                ("last_batch_id", models.BigIntegerField()),
                ("asked", models.IntegerField()),
                ("expected_turns", models.BigIntegerField()),
                (
                    "stage",
                    models.TextField(
                        choices=[
                            ("waiting", "For the batches that were acknowledged before it to be indexed."),
                            ("erasing", "Rows, chunks and segments."),
                            ("clearing", "Shared segments are rewritten, objects deleted and tombstones saved."),
                            ("held", "All is gone but what a legal hold keeps."),
                            ("done", "Done"),
                        ],
                        default="waiting",
                    ),
                ),
                ("is_restored", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("counts", models.JSONField(default=dict)),
                ("failures", models.IntegerField(default=0)),
                ("problem", models.TextField(null=True)),
                ("receipt", models.TextField(null=True)),
                ("is_complete", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="TombstoneFile",
            fields=[
                ("key", models.TextField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "key", "erasure_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("key", models.UUIDField()),
                (
                    "kind",
                    models.TextField(
                        choices=[("end_user", "End User"), ("conversation", "Conversation"), ("trace", "Trace")]
                    ),
                ),
                ("project_id", models.UUIDField(null=True)),
                (
                    "progress",
                    models.TextField(
                        choices=[
                            ("due", "Due"),
                            ("applied", "Applied"),
                            ("spared", "A legal hold keeps what it stands for."),
                        ]
                    ),
                ),
                ("is_saved", models.BooleanField(default=False)),
                (
                    "erasure",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="tombstones",
                        to="removal.erasure",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("is_saved", False)), fields=["erasure"], name="unsaved_tombstones"
                    ),
                    models.Index(fields=["erasure", "progress", "kind"], name="tombstones_by_progress"),
                ],
            },
        ),
    ]
