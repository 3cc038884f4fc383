"""Read original spans, wherever they are now."""

from uuid import UUID

from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.otlp.spans import RawSpan
from playhead_server.storage.blobs import open_chunk, open_segment
from playhead_server.storage.models import Chunk, Segment, SegmentPart

# Sealing may replace a blob between finding it and fetching it. It would have to do so this many times in a row.
_ATTEMPTS = 5


def read_span(keyring: Keyring, trace_key: UUID, trace_id: bytes, span_id: bytes) -> RawSpan:
    for _ in range(_ATTEMPTS):
        for span in _neighbours(keyring, trace_key, span_id):
            if span.span_id == span_id and span.trace_id == trace_id:
                return span
    raise Unreadable("This step is indexed, but its payload is missing from the store.")


def _neighbours(keyring: Keyring, trace_key: UUID, span_id: bytes) -> list[RawSpan]:
    """The spans of the blob that holds this one. Empty if the blob has just moved."""
    for listed in Chunk.objects.filter(trace_key=trace_key).only("span_ids"):
        if listed.holds(span_id):
            chunk = Chunk.objects.filter(id=listed.id).first()
            return open_chunk(keyring, chunk) if chunk else []
    for part in SegmentPart.objects.filter(trace_key=trace_key):
        if part.holds(span_id):
            segment = Segment.objects.filter(id=part.segment_id).first()
            return open_segment(keyring, segment) if segment else []
    return []
