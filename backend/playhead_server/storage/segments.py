"""Turn chunks into segments: build them outside the project's lock, and swap them in under it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.db.among import among
from playhead_server.otlp.spans import Record
from playhead_server.storage.blobs import new_segment, open_chunk, open_segment
from playhead_server.storage.filters import new_filter
from playhead_server.storage.models import Chunk, Segment, SegmentFilter, SegmentPart

SEGMENT_BYTES = 16 * 1024 * 1024
# Not one that has left for the object store, nor one that holds records of a trace that is gone.
ABSORBABLE = {"object_key": None, "rewrite_at": None}
KeyOf = Callable[[bytes], UUID]


class Superseded(Exception):
    """Something else replaced a chunk or a segment first. Roll back, and look again."""


@dataclass(frozen=True)
class Built:
    segment: Segment
    filter: SegmentFilter
    parts: list[SegmentPart]


@dataclass(frozen=True)
class Replacement:
    built: Built
    chunk_ids: list[UUID]
    absorbed_id: UUID | None


def build_segment(
    keyring: Keyring, received_at: datetime, chunks: Sequence[Chunk], absorbed: Segment | None, key_of: KeyOf
) -> Replacement:
    spans = open_segment(keyring, absorbed) if absorbed else []
    for chunk in chunks:
        spans += open_chunk(keyring, chunk)
    newest = max(received_at, absorbed.received_at) if absorbed else received_at
    built = build(keyring, chunks[0].project_id, newest, spans, key_of)
    return Replacement(built, [chunk.id for chunk in chunks], absorbed.id if absorbed else None)


def build(keyring: Keyring, project_id: UUID, received_at: datetime, spans: Sequence[Record], key_of: KeyOf) -> Built:
    segment = new_segment(keyring, project_id, received_at, spans)
    span_ids = defaultdict(list)
    for span in spans:
        span_ids[span.trace_id].append(span.span_id)
    parts = [
        bulk.make(SegmentPart, segment_id=segment.id, trace_key=key_of(trace_id), span_ids=b"".join(dict.fromkeys(ids)))
        for trace_id, ids in span_ids.items()
    ]
    return Built(segment, new_filter(keyring, segment, spans), parts)


def swap_in(replacements: Sequence[Replacement]) -> None:
    """Deletes exactly what was read. Call it under the project's lock."""
    chunk_ids = [chunk_id for replacement in replacements for chunk_id in replacement.chunk_ids]
    absorbed_ids = [replacement.absorbed_id for replacement in replacements if replacement.absorbed_id]
    SegmentPart.objects.filter(segment_id__in=absorbed_ids).delete()
    SegmentFilter.objects.filter(segment_id__in=absorbed_ids).delete()
    chunks_deleted, _ = Chunk.objects.filter(among("id", chunk_ids)).delete()
    segments_deleted, _ = Segment.objects.filter(id__in=absorbed_ids, **ABSORBABLE).delete()
    if (chunks_deleted, segments_deleted) != (len(chunk_ids), len(absorbed_ids)):
        raise Superseded
    store([replacement.built for replacement in replacements])


def store(new: Sequence[Built]) -> None:
    bulk.insert([built.segment for built in new])
    bulk.insert([built.filter for built in new])
    bulk.insert([part for built in new for part in built.parts])
