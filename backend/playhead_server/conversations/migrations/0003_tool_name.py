from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0002_conventions"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="tool_name",
            field=models.TextField(null=True),
        ),
    ]
