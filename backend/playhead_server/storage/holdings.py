"""The blobs that hold some traces, for a search to choose among and then open."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from playhead_server.analysis.search import bloom
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.otlp.spans import Record
from playhead_server.storage.blobs import open_chunk, open_segment
from playhead_server.storage.filters import Need
from playhead_server.storage.models import Chunk, Segment, SegmentFilter, SegmentPart
from playhead_server.storage.objects.base import AT_ONCE, ObjectMissing, StoreTrouble, side_by_side
from playhead_server.storage.objects.chosen import required_store


class Moved(Exception):
    """Sealing replaced a blob after it was located. Locate its traces again."""


@dataclass
class Outage:
    """Shared by one request's shelves, so that a store that has failed is not waited for again."""

    cause: str | None = None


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
    """Fetches blobs together, and opens each when asked. Cold ones are fetched a few ahead, in the order given."""

    def __init__(self, keyring: Keyring, holdings: Collection[Holding], outage: Outage) -> None:
        self._keyring, self._outage = keyring, outage
        self._chunks = {row.id: row for row in bulk.load(Chunk.objects.filter(id__in=_ids(holdings, Chunk)))}
        self._segments = {row.id: row for row in bulk.load(Segment.objects.filter(id__in=_ids(holdings, Segment)))}
        in_order = (self._segments[key] for key in _ids(holdings, Segment) if key in self._segments)
        self._unfetched = {segment.id: segment for segment in in_order if segment.is_cold}

    def open(self, holding: Holding) -> list[Record]:
        """Raises Moved, Unreadable or StoreTrouble."""
        if holding.id in self._chunks:
            return open_chunk(self._keyring, self._chunks[holding.id])
        if (segment := self._segments.get(holding.id)) is None:
            raise Moved
        if holding.id in self._unfetched:
            self._fetch_from(segment)
        if segment.blob is None and self._outage.cause:
            raise StoreTrouble(self._outage.cause)
        try:
            return open_segment(self._keyring, segment)
        except ObjectMissing:
            if Segment.objects.filter(id=segment.id).exists():
                raise
        raise Moved

    def _fetch_from(self, first: Segment) -> None:
        if self._outage.cause:
            return
        some = [self._unfetched.pop(first.id)]
        some += [self._unfetched.pop(key) for key in list(islice(self._unfetched, AT_ONCE - 1))]
        for segment, fetched in zip(some, side_by_side(_fetch, some), strict=True):
            if isinstance(fetched, bytes):
                segment.blob = fetched
            elif isinstance(fetched, StoreTrouble):
                self._outage.cause = str(fetched)


def _fetch(segment: Segment) -> bytes:
    return required_store().get(str(segment.object_key))


def _ids(holdings: Iterable[Holding], model: type[Chunk] | type[Segment]) -> list[UUID]:
    return [holding.id for holding in holdings if holding.model is model]
