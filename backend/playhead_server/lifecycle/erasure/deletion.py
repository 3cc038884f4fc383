"""Empty a project that was closed, or all of a tenant's, and then remove what is left of it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext

from django.db import transaction
from django.utils import timezone

from playhead_server.conversations.models import Trace
from playhead_server.db import bulk
from playhead_server.db.batches import batched
from playhead_server.db.locks import project_lock
from playhead_server.ingest.models import Batch
from playhead_server.lifecycle.erasure.closing import close, projects_of
from playhead_server.lifecycle.erasure.counting import add_counts
from playhead_server.removal.models import Erasure, Scope, Tombstone, TombstoneFile
from playhead_server.removal.registry import CONTENT, OWNERS, Table
from playhead_server.removal.turns import delete_rows, expire_turns, next_batch
from playhead_server.storage.models import DoomedObject
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy.models import Project

_ROWS_AT_ONCE = 1000


def empty_projects(erasure: Erasure) -> Iterator[None]:
    for project in projects_of(erasure):
        # Not under the project's lock, for which an indexer may be waiting with some of these claimed.
        while _delete_some(erasure, next(t for t in CONTENT if t.rows().model is Batch), project, is_locked=False):
            yield
        while _remove_turns(erasure, project):
            yield
        for table in CONTENT:
            while table.project and _delete_some(erasure, table, project, is_locked=True):
                yield


def is_empty(erasure: Erasure) -> bool:
    projects = list(projects_of(erasure).values_list("id", flat=True))
    return not any(table.rows(**{f"{table.project}__in": projects}).exists() for table in CONTENT if table.project)


def doom_stray_objects(erasure: Erasure) -> None:
    """Those that no row knew of, such as the ones written after the backup that the database came from."""
    if (store := object_store()) is None:
        return
    listed, now = store.list(keys.segments_of(erasure.tenant_id, erasure.project_id)), timezone.now()
    owner = {"tenant_id": erasure.tenant_id, "project_id": erasure.project_id or erasure.tenant_id}
    for page in batched(listed, _ROWS_AT_ONCE):
        bulk.upsert([DoomedObject(key=one.key, doomed_at=now, due_at=now, **owner) for one in page], unique=["key"])


@transaction.atomic
def remove_remains(erasure: Erasure) -> None:
    """For a tenant, this destroys its keys."""
    # Again, for whatever a request that was under way at the time has added.
    counts, projects = close(erasure), list(projects_of(erasure).values_list("id", flat=True))
    for table in (*CONTENT, *OWNERS):
        counts += delete_rows(table, table.project, projects)
        if erasure.scope == Scope.TENANT:
            counts += delete_rows(table, table.tenant, [erasure.tenant_id])
    add_counts(erasure, counts)


def forget_earlier_erasures(erasure: Erasure) -> None:
    """Of a tenant that is being deleted. After a restore, its own file is enough to take everything again."""
    earlier = Erasure.objects.filter(tenant_id=erasure.tenant_id).exclude(id=erasure.id)
    if store := object_store():
        own = keys.tombstones_key(erasure.tenant_id, erasure.id)
        for found in list(store.list(keys.tombstones_of(erasure.tenant_id))):
            if found.key != own:
                store.delete(found.key)
        TombstoneFile.objects.filter(key__startswith=keys.tombstones_of(erasure.tenant_id)).exclude(key=own).delete()
    with transaction.atomic():
        Tombstone.objects.filter(erasure_id__in=earlier.values("id")).delete()
        earlier.delete()


def _remove_turns(erasure: Erasure, project: Project) -> bool:
    with project_lock(project.id):
        if batch := next_batch(Trace.objects.filter(project=project).order_by("received_at")):
            add_counts(erasure, expire_turns(project, batch))
    return bool(batch)


def _delete_some(erasure: Erasure, table: Table, project: Project, *, is_locked: bool) -> bool:
    with transaction.atomic(), project_lock(project.id) if is_locked else nullcontext():
        some = table.rows(**{str(table.project): project.id}).values("pk")[:_ROWS_AT_ONCE]
        deleted, _ = table.rows(pk__in=some).delete()
        add_counts(erasure, Counter({table.counted_as: deleted} if table.counted_as else {}))
    return deleted > 0
