"""Empty databases with every table. A process makes one of each kind, and copies it."""

import base64
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from tests.support.processes import clean_environment


def new_postgres_database(postgres):
    return postgres.new_database(like=_migrated_postgres(postgres))


def new_sqlite_database(path):
    path.write_bytes(_migrated_sqlite())
    return path


def new_root_key():
    return base64.b64encode(os.urandom(32)).decode()


def django_admin(*arguments, **settings):
    """Unlike Playhead's own commands, it ties the database to no root key."""
    settings |= {"DJANGO_SETTINGS_MODULE": "playhead_server.config.settings", "PLAYHEAD_ROOT_KEY": new_root_key()}
    command = [Path(sys.executable).with_name("django-admin"), *arguments]
    subprocess.run(command, env=clean_environment(**settings), check=True, capture_output=True)


def _migrate(**settings):
    code = "from playhead_server.db.creating import *; create_schema(MigrationExecutor(connection))"
    django_admin("shell", "--no-imports", "--command", code, **settings)


@cache
def _migrated_postgres(postgres):
    _migrate(PLAYHEAD_DATABASE_URL=(url := postgres.new_database()))
    return url.rpartition("/")[2]


@cache
def _migrated_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        _migrate(PLAYHEAD_DATA_DIR=folder)
        with closing(sqlite3.connect(Path(folder, "playhead.sqlite3"))) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return Path(folder, "playhead.sqlite3").read_bytes()
