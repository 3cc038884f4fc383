"""Empty databases with every table. Migrating takes seconds, so it is done once and the result is copied."""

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


def _migrate(**settings):
    """By Django's own command, which ties the database to no root key."""
    settings |= {"DJANGO_SETTINGS_MODULE": "playhead_server.config.settings", "PLAYHEAD_ROOT_KEY": new_root_key()}
    command = [Path(sys.executable).with_name("django-admin"), "migrate", "--skip-checks"]
    subprocess.run(command, env=clean_environment(**settings), check=True, capture_output=True)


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
