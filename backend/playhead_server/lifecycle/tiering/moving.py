"""Record the intent, write, verify, switch. A kill at any point leaves the segment readable, and its object known."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from django.db.models import QuerySet

from playhead_server.db import bulk
from playhead_server.db.locks import project_lock, sole_runner
from playhead_server.lifecycle.ages import cutoff_of, earliest, has_outlived
from playhead_server.lifecycle.round_robin import round_robin
from playhead_server.storage.models import Segment, StoreState
from playhead_server.storage.objects.base import AT_ONCE, ObjectStore, StoreTrouble, side_by_side
from playhead_server.storage.objects.chosen import object_store
from playhead_server.storage.objects.keys import segment_key
from playhead_server.tenancy.models import Project

_MOST_BYTES = 32 * 1024 * 1024


def due_segments(project: Project, now: datetime) -> QuerySet[Segment]:
    if (cutoff := cutoff_of(project.cold_after_seconds, now)) is None:
        return Segment.objects.none()
    return Segment.objects.filter(project=project, is_cold=False, received_at__lte=cutoff)


def tier_due(now: datetime) -> Iterator[None]:
    if (store := object_store()) is None:
        return
    projects = Project.objects.filter(is_deleted=False).annotate(
        warm_at=earliest(Segment.objects.filter(is_cold=False))
    )
    due = (one for one in projects if has_outlived(one.cold_after_seconds, now, one.warm_at))
    try:
        yield from round_robin(_tier(store, project, now) for project in due)
    except StoreTrouble as error:
        StoreState.objects.update_or_create(id=1, defaults={"upload_problem": str(error)})
        raise


def _tier(store: ObjectStore, project: Project, now: datetime) -> Iterator[None]:
    due = due_segments(project, now)
    while due.exists():
        # Deletions wait for this lock, so that no upload lands after its object was seen to be gone.
        with sole_runner("objects", wait=True):
            _move(store, project, _record_intent(project, due))
        yield


def _record_intent(project: Project, due: QuerySet[Segment]) -> list[Segment]:
    chosen, size = [], 0
    with project_lock(project.id):
        for segment_id, stored_bytes in due.order_by("received_at").values_list("id", "stored_bytes")[:AT_ONCE]:
            if size < _MOST_BYTES:
                key = segment_key(project.tenant_id, project.id, segment_id)
                Segment.objects.filter(id=segment_id).update(object_key=key)
                chosen.append(segment_id)
                size += stored_bytes
    return bulk.load(Segment.objects.filter(id__in=chosen))


def _move(store: ObjectStore, project: Project, segments: list[Segment]) -> None:
    failures = side_by_side(partial(_upload, store), segments)
    if stored := [segment.id for segment, failure in zip(segments, failures, strict=True) if failure is None]:
        with project_lock(project.id):
            Segment.objects.filter(id__in=stored).update(is_cold=True, blob=None)
            StoreState.objects.exclude(upload_problem=None).update(upload_problem=None)
    for failure in filter(None, failures):
        raise failure if isinstance(failure, StoreTrouble) else StoreTrouble("The object store lost an upload.")


def _upload(store: ObjectStore, segment: Segment) -> None:
    key, blob = str(segment.object_key), bytes(segment.blob or b"")
    store.put(key, blob)
    if store.get(key) != blob:
        raise StoreTrouble("The object store gave back other bytes than it was sent.")
