from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_filters_as_old(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Segments sealed before there were filters get one that passes everything, until it is rebuilt."""
    editor.connection.cursor().execute(
        "INSERT INTO storage_segmentfilter (segment_id, project_id, version, bits) "
        "SELECT id, project_id, 0, %s FROM storage_segment",
        [b"\xff" * 64],
    )


class Migration(migrations.Migration):
    dependencies = [("storage", "0002_search_filters")]

    operations = [migrations.RunPython(mark_filters_as_old, migrations.RunPython.noop)]
