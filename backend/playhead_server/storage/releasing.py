"""Let go of stored payloads. Call these under the project's lock: they never wait for the object store."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from playhead_server.db import bulk
from playhead_server.storage.models import Chunk, DoomedObject, Segment, SegmentFilter, SegmentPart


def release_traces(trace_keys: Collection[UUID], rewrite_at: datetime) -> Counter[str]:
    """Nothing reads them after this. A segment that also holds other traces is rewritten from `rewrite_at`."""
    parts = SegmentPart.objects.filter(trace_key__in=trace_keys)
    touched = set(parts.values_list("segment_id", flat=True))
    parts.delete()
    shared = set(SegmentPart.objects.filter(segment_id__in=touched).values_list("segment_id", flat=True).distinct())
    not_sooner = Q(rewrite_at=None) | Q(rewrite_at__gt=rewrite_at)
    Segment.objects.filter(not_sooner, id__in=shared).update(rewrite_at=rewrite_at)
    chunks, _ = Chunk.objects.filter(trace_key__in=trace_keys).delete()
    return Counter(hot_chunks=chunks) + drop_segments(touched - shared)


def drop_segments(segment_ids: Collection[UUID]) -> Counter[str]:
    """With its row goes a segment's key, so its object is unreadable even before it is deleted."""
    segments, now = Segment.objects.filter(id__in=segment_ids), timezone.now()
    found = list(segments.values_list("is_cold", "object_key", "project_id", "project__tenant_id"))
    doomed = [
        DoomedObject(key=key, project_id=project_id, tenant_id=tenant_id, doomed_at=now, due_at=now)
        for _, key, project_id, tenant_id in found
        if key is not None
    ]
    bulk.upsert(doomed, unique=["key"], update=["due_at"])
    SegmentPart.objects.filter(segment_id__in=segment_ids).delete()
    filters, _ = SegmentFilter.objects.filter(segment_id__in=segment_ids).delete()
    segments.delete()
    tiers = Counter("cold_segments" if is_cold else "warm_segments" for is_cold, *_ in found)
    return tiers + Counter(search_filters=filters, objects=len(doomed))
