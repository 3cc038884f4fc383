"""Empty databases with every table. Migrating takes seconds, so the result is kept until a migration changes."""

import base64
import hashlib
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from filelock import FileLock

from tests.support.processes import clean_environment
from tests.support.programs import ROOT

_KEPT = ROOT / ".pytest_cache" / "migrated"
_SHAPED_BY = ("constraints.txt", "backend/**/migrations/*.py", "backend/playhead_server/db/**/*.py")


def new_postgres_database(postgres):
    return postgres.new_database(like=_postgres_template(postgres))


def new_sqlite_database(path):
    path.write_bytes(_sqlite_template())
    return path


def new_root_key():
    return base64.b64encode(os.urandom(32)).decode()


@cache
def _postgres_template(postgres):
    def make():
        _migrate(PLAYHEAD_DATABASE_URL=(url := postgres.new_database()))
        return postgres.dump(url)

    return postgres.restore(_kept(postgres.programs, make)).rpartition("/")[2]


@cache
def _sqlite_template():
    def make():
        with tempfile.TemporaryDirectory() as folder:
            _migrate(PLAYHEAD_DATA_DIR=folder)
            with closing(sqlite3.connect(Path(folder, "playhead.sqlite3"))) as database:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return Path(folder, "playhead.sqlite3").read_bytes()

    return _kept(sqlite3.sqlite_version, make)


def _kept(engine, make):
    """One process makes it, while any other waits."""
    sources = (path.read_bytes() for pattern in _SHAPED_BY for path in sorted(ROOT.glob(pattern)))
    file = _KEPT / hashlib.sha256(b"".join([str(engine).encode(), *sources])).hexdigest()
    _KEPT.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            (partial := file.with_suffix(".partial")).write_bytes(make())
            partial.rename(file)
    return file.read_bytes()


def _migrate(**settings):
    """By Django's own command, which ties the database to no root key."""
    settings |= {"DJANGO_SETTINGS_MODULE": "playhead_server.config.settings", "PLAYHEAD_ROOT_KEY": new_root_key()}
    command = [Path(sys.executable).with_name("django-admin"), "migrate", "--skip-checks"]
    subprocess.run(command, env=clean_environment(**settings), check=True, capture_output=True)
