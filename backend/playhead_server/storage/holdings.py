"""The blobs that hold some traces, for a search to choose among and then open."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from playhead_server.analysis.search import bloom
from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.otlp.spans import Record
from playhead_server.storage.blobs import open_chunk, open_segment
from playhead_server.storage.filters import Need
from playhead_server.storage.models import Chunk, Segment, SegmentFilter, SegmentPart

logger = logging.getLogger(__name__)


class Moved(Exception):
    """Sealing replaced a blob after it was located. Locate its traces again."""


@dataclass(eq=False, slots=True)
class Holding:
    model: type[Chunk] | type[Segment]
    id: UUID
    weight: int
    bits: bytes = bloom.PASSES_EVERYTHING

    def may_meet(self, need: Need) -> bool:
        return any(bloom.may_hold(self.bits, probes) for probes in need)


def locate(trace_keys: QuerySet[Any, Any]) -> dict[UUID, list[Holding]]:
    """By trace key. Traces in one segment share its holding."""
    holdings = defaultdict(list)
    # Chunks first: one that is sealed between these two queries is then listed twice, rather than missed.
    chunks = bulk.fetch(Chunk.objects.filter(trace_key__in=trace_keys).values_list("trace_key", "id", "weight"))
    parts = bulk.fetch(
        SegmentPart.objects.filter(trace_key__in=trace_keys).values_list("trace_key", "segment_id", "segment__weight")
    )
    segments = {segment_id: Holding(Segment, segment_id, weight) for _, segment_id, weight in parts}
    filters = SegmentFilter.objects.filter(segment_id__in=segments).values_list("segment_id", "version", "bits")
    for segment_id, version, bits in bulk.fetch(filters):
        if version == bloom.VERSION:
            segments[segment_id].bits = bytes(bits)
    for key, segment_id, _ in parts:
        holdings[key].append(segments[segment_id])
    for key, chunk_id, weight in chunks:
        holdings[key].append(Holding(Chunk, chunk_id, weight))
    return holdings


class Shelf:
    """Fetches blobs together, and opens each when asked."""

    def __init__(self, keyring: Keyring, holdings: Collection[Holding]) -> None:
        self._keyring = keyring
        self._chunks = {row.id: row for row in bulk.load(Chunk.objects.filter(id__in=_ids(holdings, Chunk)))}
        self._segments = {row.id: row for row in bulk.load(Segment.objects.filter(id__in=_ids(holdings, Segment)))}

    def open(self, holding: Holding) -> list[Record]:
        """A damaged blob holds nothing, so that it does not stop the search of everything else."""
        try:
            if holding.id in self._chunks:
                return open_chunk(self._keyring, self._chunks[holding.id])
            if holding.id in self._segments:
                return open_segment(self._keyring, self._segments[holding.id])
        except Unreadable:
            logger.warning("%s %s is damaged, and was left out of a search", holding.model.__name__, holding.id)
            return []
        raise Moved


def _ids(holdings: Iterable[Holding], model: type[Chunk] | type[Segment]) -> list[UUID]:
    return [holding.id for holding in holdings if holding.model is model]
