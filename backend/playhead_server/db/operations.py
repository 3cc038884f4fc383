"""Migration operations."""

from django.apps.registry import Apps
from django.core.management import call_command
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations import RunPython


def store_uncompressed(table: str, column: str) -> RunPython:
    """Stop PostgreSQL from trying to compress a column of ciphertext, which only costs time."""

    def apply(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        if editor.connection.vendor == "postgresql":
            editor.execute(f'ALTER TABLE "{table}" ALTER COLUMN "{column}" SET STORAGE EXTERNAL')

    return RunPython(apply, RunPython.noop)


def store_inline(table: str) -> RunPython:
    """Keep PostgreSQL from moving values of a few kilobytes to a side table, which makes a scan many times slower."""

    def apply(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        if editor.connection.vendor == "postgresql":
            editor.execute(f'ALTER TABLE "{table}" SET (toast_tuple_target = 8160)')

    return RunPython(apply, RunPython.noop)


def create_cache_table(table: str) -> RunPython:
    def apply(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        call_command("createcachetable", table, verbosity=0)

    return RunPython(apply, RunPython.noop)
