import time

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("metrics", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="rollup",
            name="changed_at",
            field=models.BigIntegerField(default=lambda: int(time.time())),
            preserve_default=False,
        ),
    ]
