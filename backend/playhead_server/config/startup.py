"""What every process does before its work: find its keys, set Django up, and check the database."""

import logging
import os
import time
from pathlib import Path

import django
from django.db import Error, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from playhead_server.config.environment import Environment, SetupError, read_environment, read_log_options
from playhead_server.config.memory import tune_memory
from playhead_server.config.migrating import migrate_patiently
from playhead_server.config.root_keys import new_entry
from playhead_server.crypto.root import fingerprint
from playhead_server.db.creating import create_schema
from playhead_server.db.durable import write_durably
from playhead_server.db.locks import migration_lock

logger = logging.getLogger(__name__)
# Not for ever: a wrong address or password looks the same.
_DATABASE_PATIENCE_SECONDS = 60


class NotMigrated(SetupError):
    pass


class DatabaseAway(SetupError):
    pass


def start(*, migrate: bool) -> Environment:
    environment = read_environment()
    if environment.is_embedded:
        try:
            _prepare_data_dir(environment)
        except OSError as error:
            raise SetupError(
                f"{environment.data_dir} cannot be used: {error.strerror}. Set PLAYHEAD_DATA_DIR."
            ) from None
    elif environment.root_keys is None:
        raise SetupError(
            "Set PLAYHEAD_ROOT_KEY or PLAYHEAD_ROOT_KEY_FILE. For a new database, make a key with "
            "`playhead admin new-root-key` and keep a copy: without it nothing that is stored can be read."
        )
    set_up_django()
    try:
        _check_database(migrate)
    except Error as error:
        trouble = DatabaseAway if isinstance(error, OperationalError) else SetupError
        raise trouble(f"The database cannot be used: {error}") from None
    tune_memory()
    return environment


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "playhead_server.config.settings"
    django.setup()


def start_once_migrated() -> Environment:
    """For a process that may be started before the one that migrates, or while the database restarts."""
    has_said_so, gives_up_at = False, None
    while True:
        try:
            return start(migrate=False)
        except NotMigrated:
            if not has_said_so:
                logger.warning("Waiting for `playhead migrate` or `serve` to update the database.")
            has_said_so, gives_up_at = True, None
        except DatabaseAway as away:
            if gives_up_at is None:
                logger.warning("Waiting up to %s s for the database. %s", _DATABASE_PATIENCE_SECONDS, away)
                gives_up_at = time.monotonic() + _DATABASE_PATIENCE_SECONDS
            elif time.monotonic() > gives_up_at:
                raise
            connection.close()
        time.sleep(1)


def announce(text: str) -> None:
    """For the person at the terminal, unless a program is reading."""
    if read_log_options().is_json:
        logger.info("%s", text)
    else:
        print(text, flush=True)


def _prepare_data_dir(environment: Environment) -> None:
    environment.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    database, key_file = Path(environment.database["NAME"]), environment.root_key_file
    with FileLock(environment.data_dir / "setup.lock", mode=0o600):
        if environment.root_keys is None and not key_file.exists():
            if database.exists():
                raise SetupError(
                    f"{key_file} is missing. Put it back or set PLAYHEAD_ROOT_KEY: the data needs that key."
                )
            write_durably(key_file, f"{new_entry()}\n".encode())
        # SQLite gives its other files the mode of this one.
        if not database.exists():
            database.touch(mode=0o600)


def _check_database(migrate: bool) -> None:
    from playhead_server.config.root_rotation import own_root_keys, sign_with_root_key
    from playhead_server.tenancy.keyrings import root_key_fits, root_key_id

    with migration_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if not migrate:
                raise NotMigrated("The database is not up to date. Run `playhead migrate`.")
            if connection.introspection.table_names():
                migrate_patiently()
            else:
                create_schema(executor)
        if not root_key_fits():
            keys = own_root_keys()
            given = ", ".join(fingerprint(key.id) for key in keys.listed)
            raise SetupError(
                f"The root key in {keys.name} ({given}) is not the one that this database was encrypted with "
                f"({fingerprint(root_key_id())})."
            )
        sign_with_root_key()
