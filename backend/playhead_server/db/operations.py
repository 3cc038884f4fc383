"""Migration operations."""

from django.apps.registry import Apps
from django.core.management import call_command
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations import RunPython


class BeyondModels(RunPython):
    """Part of the schema that no model declares. A new database gets it too, after all of today's tables."""


def store_uncompressed(table: str, column: str) -> BeyondModels:
    """Stop PostgreSQL from trying to compress a column of ciphertext, which only costs time."""

    def apply(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        if editor.connection.vendor == "postgresql":
            editor.execute(f'ALTER TABLE "{table}" ALTER COLUMN "{column}" SET STORAGE EXTERNAL')

    return BeyondModels(apply, RunPython.noop)


def store_inline(table: str) -> BeyondModels:
    """Keep PostgreSQL from moving values of a few kilobytes to a side table, which makes a scan many times slower."""

    def apply(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        if editor.connection.vendor == "postgresql":
            editor.execute(f'ALTER TABLE "{table}" SET (toast_tuple_target = 8160)')

    return BeyondModels(apply, RunPython.noop)


def create_cache_table(table: str) -> BeyondModels:
    def apply(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        call_command("createcachetable", table, verbosity=0)

    return BeyondModels(apply, RunPython.noop)


def append_only(table: str, kept_while: str) -> BeyondModels:
    """Refuse to change a row, or to delete one while `kept_while` holds: SQL in which the row is `OLD`.

    SQLite alters a table by remaking it. A migration that does so to one named here must drop and remake the triggers.
    """
    refusal = f"'{table} is append-only'"
    on_postgres = [
        f"CREATE FUNCTION {table}_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"IF TG_OP = 'DELETE' THEN IF NOT ({kept_while}) THEN RETURN OLD; END IF; END IF; "
        f"RAISE integrity_constraint_violation USING MESSAGE = {refusal}; END $$",
        f"CREATE TRIGGER rows_stay BEFORE UPDATE OR DELETE ON {table} FOR EACH ROW EXECUTE FUNCTION {table}_refuse()",
        f"CREATE TRIGGER table_stays BEFORE TRUNCATE ON {table} EXECUTE FUNCTION {table}_refuse()",
    ]
    on_sqlite = [
        f"CREATE TRIGGER {table}_{name} BEFORE {event} BEGIN SELECT RAISE(ABORT, {refusal}); END"
        for name, event in (("unchanged", f"UPDATE ON {table}"), ("kept", f"DELETE ON {table} WHEN {kept_while}"))
    ]

    def apply(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        for statement in on_postgres if editor.connection.vendor == "postgresql" else on_sqlite:
            editor.execute(statement)

    return BeyondModels(apply)
