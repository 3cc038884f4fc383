from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenancy", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="conversation_attributes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="project",
            name="last_received_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="prices",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="project",
            name="user_attributes",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="apitoken",
            name="hint",
            field=models.CharField(db_index=True, max_length=16),
        ),
        migrations.AlterField(
            model_name="ingestkey",
            name="hint",
            field=models.CharField(db_index=True, max_length=16),
        ),
    ]
