from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenancy", "0002_conventions"),
    ]

    operations = [
        migrations.AddField(
            model_name="installation",
            name="wrapped_signing_key",
            field=models.BinaryField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="cold_after_seconds",
            field=models.BigIntegerField(default=604800, null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="inherits_retention",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="project",
            name="is_deleted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="project",
            name="own_retention_seconds",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tenant",
            name="metrics_retention_seconds",
            field=models.BigIntegerField(default=34560000, null=True),
        ),
        migrations.AddField(
            model_name="tenant",
            name="retention_seconds",
            field=models.BigIntegerField(default=2592000, null=True),
        ),
    ]
