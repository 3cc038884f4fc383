"""Read original spans and log records, wherever they are now."""

from collections.abc import Callable, Mapping
from typing import TypeVar
from uuid import UUID

from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.otlp.spans import RawLog, RawSpan, Record, identity_of
from playhead_server.storage.blobs import open_chunk, open_segment
from playhead_server.storage.models import Chunk, Segment, SegmentPart, TraceHolder

Blob = TypeVar("Blob", Chunk, Segment)

# Sealing may replace a blob between finding it and fetching it. It would have to do so this many times in a row.
_ATTEMPTS = 5
_KEYS_AT_ONCE = 1000


class _Moved(Exception):
    pass


def read_span(keyring: Keyring, trace_key: UUID, trace_id: bytes, span_id: bytes) -> tuple[RawSpan, list[RawLog]]:
    records = _read(keyring, {trace_key: trace_id}, lambda holder: holder.holds(span_id))
    own = [record for record in records if record.span_id == span_id]
    span = next((record for record in own if isinstance(record, RawSpan)), None)
    if span is None:
        raise Unreadable("This step is indexed, but its payload is missing from the store.")
    return span, [record for record in own if isinstance(record, RawLog)]


def read_traces(keyring: Keyring, trace_ids: Mapping[UUID, bytes]) -> list[Record]:
    """Everything of these traces, which are given by key."""
    keys = list(trace_ids)
    groups = (
        {key: trace_ids[key] for key in keys[at : at + _KEYS_AT_ONCE]} for at in range(0, len(keys), _KEYS_AT_ONCE)
    )
    return [record for group in groups for record in _read(keyring, group, lambda holder: True)]


def _read(keyring: Keyring, trace_ids: Mapping[UUID, bytes], is_wanted: Callable[[TraceHolder], bool]) -> list[Record]:
    wanted_traces = set(trace_ids.values())
    for _ in range(_ATTEMPTS):
        # Chunks first: one that is sealed between these two queries is then listed twice, rather than missed.
        chunks = Chunk.objects.filter(trace_key__in=trace_ids).only("span_ids").order_by("received_at")
        chunk_ids = [chunk.id for chunk in chunks if is_wanted(chunk)]
        parts = SegmentPart.objects.filter(trace_key__in=trace_ids).order_by("id")
        segment_ids = dict.fromkeys(part.segment_id for part in parts if is_wanted(part))
        try:
            records = [record for key in segment_ids for record in open_segment(keyring, _fetch(Segment, key))]
            records += [record for key in chunk_ids for record in open_chunk(keyring, _fetch(Chunk, key))]
        except _Moved:
            continue
        return list({identity_of(record): record for record in records if record.trace_id in wanted_traces}.values())
    raise Unreadable("The stored data is being rewritten. Try again.")


def _fetch(model: type[Blob], key: UUID) -> Blob:
    for row in bulk.load(model.objects.filter(id=key)):
        return row
    raise _Moved
