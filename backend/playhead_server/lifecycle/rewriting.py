"""Rewrite, under a new key, a segment that holds records of traces that are gone."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache, partial
from uuid import UUID

from django.db.models import QuerySet

from playhead_server.conversations import ids
from playhead_server.conversations.models import PayloadLoss, Trace
from playhead_server.crypto.envelope import Unreadable
from playhead_server.db import bulk
from playhead_server.db.locks import project_lock
from playhead_server.storage import segments
from playhead_server.storage.blobs import open_segment
from playhead_server.storage.models import Segment, SegmentPart
from playhead_server.storage.objects.base import StoreTrouble
from playhead_server.storage.releasing import drop_segments
from playhead_server.tenancy.keyrings import keyring_of

logger = logging.getLogger(__name__)

_AT_ONCE = 100
_RETRY_DAMAGED = timedelta(days=1)
_RETRY_STORE = timedelta(minutes=1)

Count = Callable[[Counter[str]], None]
"""Is told what went, in the same transaction."""


def stale_segments(tenant_id: UUID) -> QuerySet[Segment]:
    return Segment.objects.filter(rewrite_at__isnull=False, project__tenant_id=tenant_id)


def rewrite_due(now: datetime) -> Iterator[None]:
    """One that does not open is left for later, since its object may yet be put back."""
    due = Segment.objects.filter(rewrite_at__lte=now)
    while page := list(due.values_list("id", "project__tenant_id")[:_AT_ONCE]):
        for segment_id, tenant_id in page:
            try:
                rewrite(tenant_id, segment_id)
            except Unreadable as error:
                logger.warning("Segment %s cannot be rewritten: %s", segment_id, error)
                due.filter(id=segment_id).update(rewrite_at=now + _RETRY_DAMAGED)
            except StoreTrouble as error:
                logger.warning("Cold segments cannot be rewritten yet: %s", error)
                due.filter(is_cold=True).update(rewrite_at=now + _RETRY_STORE)
                break
            yield


def rewrite(tenant_id: UUID, segment_id: UUID, count: Count = lambda _: None) -> None:
    """If more of it is removed meanwhile, this changes nothing, and the segment is still due."""
    keyring, kept = keyring_of(tenant_id), _traces_in(segment_id)
    for old in bulk.load(Segment.objects.filter(id=segment_id)):
        key_of = cache(partial(ids.trace_key, keyring, old.project_id))
        records = [record for record in open_segment(keyring, old) if key_of(record.trace_id) in kept]
        new = segments.build(keyring, old.project_id, old.received_at, records, key_of)
        with project_lock(old.project_id):
            if kept and _traces_in(segment_id) == kept:
                objects = drop_segments([segment_id])["objects"]
                segments.store([new])
                count(Counter(rewritten_segments=1, objects=objects))


def give_up_on(segment_id: UUID, count: Count) -> None:
    """Destroy a segment that does not open, and say so on its other turns."""
    for project_id in Segment.objects.filter(id=segment_id).values_list("project_id", flat=True):
        with project_lock(project_id):
            lost = Trace.objects.filter(key__in=_traces_in(segment_id)).update(payload_loss=PayloadLoss.DAMAGED)
            count(drop_segments([segment_id]) + Counter(other_turns_lost_to_damage=lost))


def _traces_in(segment_id: UUID) -> set[UUID]:
    return set(SegmentPart.objects.filter(segment_id=segment_id).values_list("trace_key", flat=True))
