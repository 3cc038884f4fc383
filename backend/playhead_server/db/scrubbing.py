from django.db import connection

from playhead_server.db.locks import is_postgres
from playhead_server.db.sqlite.queue import WAIT_SECONDS

# Writers wait while this does, so it soon gives up on a long reader.
_PATIENCE_MS = 1000


def scrub_journal() -> bool:
    """SQLite zeroes what is deleted, but the old pages stay in its write-ahead log. Returns whether that is empty."""
    if is_postgres():
        return True
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return not cursor.fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
