import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("conversations", "0007_lifecycle"),
        ("tenancy", "0003_lifecycle"),
    ]

    operations = [
        migrations.CreateModel(
            name="RecordingPolicy",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tenancy.project",
                    ),
                ),
                ("sampled_share", models.FloatField(default=0.1)),
                ("grace_seconds", models.BigIntegerField(default=86400)),
                ("applies_since", models.DateTimeField(null=True)),
                ("noted_until", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Undecided",
            fields=[
                (
                    "trace",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="conversations.trace",
                    ),
                ),
                ("quiet_since", models.DateTimeField()),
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
                "indexes": [models.Index(fields=["project", "quiet_since"], name="undecided_by_age")],
            },
        ),
    ]
