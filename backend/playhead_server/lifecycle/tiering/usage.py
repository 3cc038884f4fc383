"""What a project's payloads take on each tier."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Count, Min, Sum
from django.db.models.functions import Length
from django.utils import timezone

from playhead_server.conversations.models import Trace
from playhead_server.lifecycle.tiering.moving import due_segments
from playhead_server.storage.models import Chunk, DoomedObject, Segment, StoreState
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.base import StoreTrouble
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy.models import Project


@dataclass(frozen=True)
class TierUsage:
    blobs: int
    sent_bytes: int
    stored_bytes: int


@dataclass(frozen=True)
class Usage:
    hot: TierUsage
    warm: TierUsage
    cold: TierUsage
    oldest_received_at: datetime | None
    object_store: str | None
    awaiting_upload: int
    awaiting_deletion: int
    problem: str | None


def usage_of(project: Project) -> Usage:
    hot = Chunk.objects.filter(project=project).aggregate(
        blobs=Count("id"), sent_bytes=Sum("weight", default=0), stored_bytes=Sum(Length("blob"), default=0)
    )
    sums = Count("id"), Sum("sent_bytes"), Sum("stored_bytes")
    by_tier = Segment.objects.filter(project=project).values_list("is_cold").annotate(*sums)
    sealed = {is_cold: TierUsage(*totals) for is_cold, *totals in by_tier}
    place, doomed = settings.COLD_STORE, DoomedObject.objects.filter(project_id=project.id)
    awaiting_upload = due_segments(project, timezone.now()).count() if place else 0
    noted = [*doomed.exclude(problem=None).values_list("problem", flat=True)[:1]]
    noted += StoreState.objects.values_list("upload_problem", flat=True) if awaiting_upload else ()
    return Usage(
        hot=TierUsage(**hot),
        warm=sealed.get(False, TierUsage(0, 0, 0)),
        cold=sealed.get(True, TierUsage(0, 0, 0)),
        oldest_received_at=Trace.objects.filter(project=project).aggregate(at=Min("received_at"))["at"],
        object_store="s3" if isinstance(place, keys.Bucket) else "folder" if place else None,
        awaiting_upload=awaiting_upload,
        awaiting_deletion=doomed.count(),
        problem=_trouble_now(project) or next(filter(None, noted), None),
    )


def _trouble_now(project: Project) -> str | None:
    try:
        if store := object_store():
            next(store.list(keys.tombstones_of(project.tenant_id)), None)
    except StoreTrouble as error:
        return str(error)
    return None
