"""Migrate beside processes that are still recording.

On PostgreSQL, whatever wants a table queues behind a migration that is waiting for it. So a migration that meets a long
query soon steps out of the queue, and tries again. Each is one transaction, and leaves nothing half done.
"""

import logging
import time

from django.core.management import call_command
from django.db import OperationalError, connection

from playhead_server.config.environment import SetupError
from playhead_server.db.locks import is_postgres

logger = logging.getLogger(__name__)

# Over a second, which is how long PostgreSQL lets autovacuum stand in the way.
WAIT_SECONDS = 2.0
PAUSE_SECONDS = 5.0
PATIENCE_SECONDS = 600.0
_LOCK_NOT_AVAILABLE, _DEADLOCK = "55P03", "40P01"
_OLDEST_TRANSACTION = """
    SELECT pid, extract(epoch FROM now() - xact_start) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND xact_start IS NOT NULL
    ORDER BY xact_start LIMIT 1
"""


def migrate_patiently() -> None:
    """Call it under the migration lock, whose end closes the session and so lifts the time limit."""
    if is_postgres():
        with connection.cursor() as cursor:
            cursor.execute(f"SET lock_timeout = '{WAIT_SECONDS}s'")
    gives_up_at = time.monotonic() + PATIENCE_SECONDS
    while not _try_to_migrate():
        cause = f"A migration needs a table that a long query or a backup is using.{_suspect()}"
        if time.monotonic() >= gives_up_at:
            raise SetupError(f"{cause} Let that finish, or end it, and run `playhead migrate` again.")
        logger.warning("%s Trying again in %g s, so that recording goes on meanwhile.", cause, PAUSE_SECONDS)
        time.sleep(PAUSE_SECONDS)


def _try_to_migrate() -> bool:
    try:
        call_command("migrate", verbosity=0, skip_checks=True)
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) not in (_LOCK_NOT_AVAILABLE, _DEADLOCK):
            raise
        return False
    return True


def _suspect() -> str:
    """Empty where it is another role's, whose transactions PostgreSQL does not show."""
    with connection.cursor() as cursor:
        cursor.execute(_OLDEST_TRANSACTION)
        found = cursor.fetchone()
    return f" The oldest transaction is that of PostgreSQL's process {found[0]}, {found[1]:.0f} s old." if found else ""
