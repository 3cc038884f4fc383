from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0004_memory_writes"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="series_id",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="tallied",
            field=models.SmallIntegerField(default=0),
        ),
    ]
