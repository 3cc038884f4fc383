from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("storage", "0004_lifecycle"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoreState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("upload_problem", models.TextField(null=True)),
                ("swept_until", models.TextField(default="")),
                ("swept_at", models.DateTimeField(null=True)),
            ],
        ),
    ]
