from typing import Any

from django.db import migrations, models


def name_first_end_users(apps: Any, _: Any) -> None:
    named = apps.get_model("conversations", "Participation").objects.filter(
        trace__conversation_id=models.OuterRef("id")
    )
    first = named.order_by("first_named_ns", "end_user_id").values("end_user_id")[:1]
    apps.get_model("conversations", "Conversation").objects.update(first_end_user=models.Subquery(first))


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0005_rollups"),
    ]

    operations = [
        migrations.AddField(
            model_name="conversation",
            name="first_end_user",
            field=models.UUIDField(null=True),
        ),
        migrations.RunPython(name_first_end_users, migrations.RunPython.noop),
    ]
