import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, TypeVar
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Model, QuerySet
from filelock import FileLock, Timeout

M = TypeVar("M", bound=Model)

_MIGRATION_LOCK = 0x706C6179


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


@contextmanager
def project_lock(project_id: UUID) -> Iterator[None]:
    """A transaction in which nothing else changes the project's recordings. Keep slow work outside it."""
    with transaction.atomic():
        # On SQLite, any transaction already excludes every other writer.
        if is_postgres():
            with connection.cursor() as cursor:
                key = int.from_bytes(project_id.bytes[:8], signed=True)
                cursor.execute("SELECT pg_advisory_xact_lock(%s::bigint)", [key])
        yield


def lock_end_users(tenant_id: UUID, *, alone: bool) -> None:
    """Until the transaction ends. A tenant's projects share their end users, so one is deleted only `alone`."""
    if is_postgres():
        function = "pg_advisory_xact_lock" if alone else "pg_advisory_xact_lock_shared"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s::bigint)", [int.from_bytes(tenant_id.bytes[:8], signed=True)])


def lock_holds_up_ingest() -> bool:
    """Whether a project's lock also keeps every sender waiting for its acknowledgement."""
    return not is_postgres()


@contextmanager
def migration_lock() -> Iterator[None]:
    """Lets processes that start together migrate one after another."""
    if not is_postgres():
        with FileLock(f"{connection.settings_dict['NAME']}.migrate", mode=0o600):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s::bigint)", [_MIGRATION_LOCK])
    try:
        yield
    finally:
        # Ending the session releases the lock, whatever state a failure left it in.
        connection.close()


def claiming() -> AbstractContextManager[Any]:
    """The span of time for which `unclaimed` rows stay claimed.

    SQLite has no row locks, and a transaction would hold up every writer while the rows are worked on. So there a
    claim is only a hint, and the work must check under the project's lock that the rows are still there.
    """
    return transaction.atomic() if is_postgres() else nullcontext()


def unclaimed(rows: QuerySet[M]) -> QuerySet[M]:
    return rows.select_for_update(skip_locked=True, of=["self"]) if is_postgres() else rows


@contextmanager
def sole_runner(job: str, *, wait: bool = False) -> Iterator[bool]:
    """Whether this is now the only thread, of any process, that runs `job`. A killed one lets go at once."""
    with _advisory_lock(job, wait) if is_postgres() else _file_lock(job, wait) as alone:
        yield alone


@contextmanager
def _advisory_lock(job: str, wait: bool) -> Iterator[bool]:
    key = zlib.crc32(job.encode())
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {'pg_advisory_lock' if wait else 'pg_try_advisory_lock'}(%s::bigint)", [key])
        alone = cursor.fetchone()[0] is not False
    try:
        yield alone
    finally:
        if alone:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s::bigint)", [key])


@contextmanager
def _file_lock(job: str, wait: bool) -> Iterator[bool]:
    lock = FileLock(f"{connection.settings_dict['NAME']}.{job}", mode=0o600)
    with suppress(Timeout):
        # Often enough to get in between a busy job's batches.
        lock.acquire(blocking=wait, poll_interval=0.002)
    try:
        yield lock.is_locked
    finally:
        lock.release()
