from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0006_first_end_user"),
        ("tenancy", "0003_lifecycle"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="was_redacted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="logentry",
            name="was_redacted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="trace",
            name="payload_loss",
            field=models.TextField(choices=[("not_selected", "Not Selected"), ("damaged", "Damaged")], null=True),
        ),
        migrations.AddIndex(
            model_name="trace",
            index=models.Index(fields=["project", "received_at"], name="traces_by_age"),
        ),
    ]
