"""A new install makes its schema from the models, and an upgraded one by migrations. They must not drift apart."""

import re
import sqlite3
from contextlib import closing

from tests.support.databases import django_admin, new_postgres_database, new_sqlite_database


def pieces(statements):
    """Columns and constraints come in the order in which they were added, which does not matter."""
    return sorted(sorted(re.split(r"[(),]\s*|\s+(?=\))", statement)) for statement in statements)


def sqlite_schema(path):
    with closing(sqlite3.connect(path)) as database:
        statements = [sql for (sql,) in database.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")]
        return pieces(statements), sorted(database.execute("SELECT app, name FROM django_migrations"))


def postgres_schema(postgres, url):
    dump = postgres.dump(url).decode()
    lines = [
        line.strip() for line in dump.partition("\nCOPY ")[0].splitlines() + dump.rpartition("\\.\n")[2].splitlines()
    ]
    statements = " ".join(line for line in lines if not line.startswith(("--", "\\", "SELECT pg_catalog.setval")))
    # Django's own migration gives that table, which stays empty, a wider id than its model does.
    return pieces(one.strip() for one in statements.split(";") if "TABLE public.auth_group_permissions (" not in one)


def test_sqlite_gets_the_same_schema_either_way(tmp_path):
    django_admin("migrate", "--skip-checks", PLAYHEAD_DATA_DIR=str(tmp_path))

    assert sqlite_schema(new_sqlite_database(tmp_path / "new")) == sqlite_schema(tmp_path / "playhead.sqlite3")


def test_postgres_gets_the_same_schema_either_way(postgres):
    django_admin("migrate", "--skip-checks", PLAYHEAD_DATABASE_URL=(migrated := postgres.new_database()))

    assert postgres_schema(postgres, new_postgres_database(postgres)) == postgres_schema(postgres, migrated)
