import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenancy", "0002_conventions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Series",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("digest", models.UUIDField(unique=True)),
                ("kind", models.TextField()),
                ("name", models.TextField()),
                ("model", models.TextField(null=True)),
                ("service", models.TextField(null=True)),
                ("environment", models.TextField(null=True)),
                ("release", models.TextField(null=True)),
                ("is_turn", models.BooleanField()),
                ("has_new_name", models.BooleanField()),
                ("created_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenancy.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rollup",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "project_id",
                        "seconds",
                        "start",
                        "series_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("seconds", models.IntegerField()),
                ("start", models.BigIntegerField()),
                ("events", models.BigIntegerField()),
                ("errors", models.BigIntegerField()),
                ("with_usage", models.BigIntegerField()),
                ("input_tokens", models.BigIntegerField()),
                ("cached_tokens", models.BigIntegerField()),
                ("output_tokens", models.BigIntegerField()),
                ("with_cost", models.BigIntegerField()),
                ("cost", models.BigIntegerField()),
                ("durations", models.BinaryField()),
                ("first_tokens", models.BinaryField()),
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
                    "series",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="metrics.series",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="series",
            index=models.Index(fields=["project", "name"], name="series_by_name"),
        ),
        migrations.AddIndex(
            model_name="series",
            index=models.Index(fields=["project", "created_at"], name="series_by_age"),
        ),
    ]
