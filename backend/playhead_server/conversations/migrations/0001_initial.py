import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenancy", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("start_ns", models.BigIntegerField(default=0)),
                ("end_ns", models.BigIntegerField(default=0)),
                ("duration_us", models.BigIntegerField(default=0)),
                ("input_tokens", models.BigIntegerField(null=True)),
                ("cached_tokens", models.BigIntegerField(null=True)),
                ("output_tokens", models.BigIntegerField(null=True)),
                ("cost", models.BigIntegerField(null=True)),
                ("event_count", models.IntegerField(default=0)),
                ("llm_calls", models.IntegerField(default=0)),
                ("unpriced_calls", models.IntegerField(default=0)),
                ("error_count", models.IntegerField(default=0)),
                ("gap_count", models.IntegerField(default=0)),
                ("last_received_at", models.DateTimeField()),
                ("hot_since", models.DateTimeField(null=True)),
                ("hot_weight", models.BigIntegerField(default=0)),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("encrypted_external_id", models.BinaryField(null=True)),
                ("trace_count", models.IntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="conversations",
                        to="tenancy.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EndUser",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("encrypted_external_id", models.BinaryField()),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenancy.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                ("start_ns", models.BigIntegerField(default=0)),
                ("end_ns", models.BigIntegerField(default=0)),
                ("duration_us", models.BigIntegerField(default=0)),
                ("input_tokens", models.BigIntegerField(null=True)),
                ("cached_tokens", models.BigIntegerField(null=True)),
                ("output_tokens", models.BigIntegerField(null=True)),
                ("cost", models.BigIntegerField(null=True)),
                ("event_count", models.IntegerField(default=0)),
                ("llm_calls", models.IntegerField(default=0)),
                ("unpriced_calls", models.IntegerField(default=0)),
                ("error_count", models.IntegerField(default=0)),
                ("gap_count", models.IntegerField(default=0)),
                ("last_received_at", models.DateTimeField()),
                ("hot_since", models.DateTimeField(null=True)),
                ("hot_weight", models.BigIntegerField(default=0)),
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("key", models.UUIDField(unique=True)),
                ("otlp_id", models.BinaryField()),
                ("received_at", models.DateTimeField()),
                ("naming_rank", models.BinaryField(null=True)),
                ("title_rank", models.BinaryField(null=True)),
                ("encrypted_title", models.BinaryField(null=True)),
                (
                    "conversation",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="traces",
                        to="conversations.conversation",
                    ),
                ),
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
            name="Participation",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "trace_id", "end_user_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("first_named_ns", models.BigIntegerField()),
                (
                    "end_user",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="participations",
                        to="conversations.enduser",
                    ),
                ),
                (
                    "trace",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="participations",
                        to="conversations.trace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FormerConversation",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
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
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "trace_id", "span_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("span_id", models.BigIntegerField()),
                ("parent_span_id", models.BigIntegerField(null=True)),
                ("start_ns", models.BigIntegerField()),
                ("duration_ns", models.BigIntegerField(null=True)),
                ("kind", models.TextField()),
                ("name", models.TextField()),
                ("failed", models.BooleanField()),
                ("model", models.TextField(null=True)),
                ("service", models.TextField(null=True)),
                ("environment", models.TextField(null=True)),
                ("release", models.TextField(null=True)),
                ("scope_hash", models.IntegerField()),
                ("has_content", models.BooleanField()),
                ("was_trimmed", models.BooleanField()),
                ("mapper_version", models.SmallIntegerField()),
                ("input_tokens", models.BigIntegerField(null=True)),
                ("cached_tokens", models.BigIntegerField(null=True)),
                ("cache_write_tokens", models.BigIntegerField(null=True)),
                ("output_tokens", models.BigIntegerField(null=True)),
                ("cost", models.BigIntegerField(null=True)),
                ("usage_counts", models.BooleanField(default=False)),
                ("is_call", models.BooleanField(default=False)),
                ("folded_into", models.BigIntegerField(null=True)),
                ("lacks_parent", models.BooleanField(default=False)),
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
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="conversations.trace",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["project", "end_ns", "id"], name="conversations_by_activity"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("hot_since__isnull", False)), fields=["hot_since"], name="hot_conversations"
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project", "start_ns"], name="events_by_time"),
        ),
    ]
