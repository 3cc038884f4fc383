"""Read original spans and log records, wherever they are now."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from uuid import UUID

from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.otlp.spans import RawLog, RawSpan, Record, identity_of
from playhead_server.storage import packs
from playhead_server.storage.blobs import open_chunk, open_segment
from playhead_server.storage.models import Chunk, Segment, SegmentPart
from playhead_server.storage.objects.base import ObjectMissing

# Sealing may replace a blob between finding it and fetching it. It would have to do so this many times in a row.
_ATTEMPTS = 5
_KEYS_AT_ONCE = 1000
_KEPT_OPEN_BYTES = 64 * 1024 * 1024
_KEEPS_MOVING = "The stored data is being rewritten. Try again."

_Place = tuple[type[Chunk] | type[Segment], UUID]
_Address = tuple[bytes, bytes]


class _Moved(Exception):
    pass


class SpanReader:
    """Reads spans of some traces, which are given by key. A blob is opened when first needed, and a few stay open."""

    def __init__(self, keyring: Keyring, trace_ids: Mapping[UUID, bytes]) -> None:
        self._keyring, self._trace_ids = keyring, trace_ids
        self._places: dict[_Address, list[_Place]] = {}
        self._opened: dict[_Place, tuple[int, dict[_Address, list[Record]]]] = {}
        self._opened_bytes = 0

    def read(self, trace_id: bytes, span_id: bytes) -> tuple[RawSpan, list[RawLog]]:
        address = (trace_id, span_id)
        for _ in range(_ATTEMPTS):
            self._places = self._places or self._locate()
            try:
                found = [record for place in self._places.get(address, ()) for record in self._open(place)[address]]
            except _Moved:
                self._places = {}
                continue
            span = next((record for record in found if isinstance(record, RawSpan)), None)
            if span is None:
                raise Unreadable("This step is indexed, but its payload is missing from the store.")
            return span, list({record.identity: record for record in found if isinstance(record, RawLog)}.values())
        raise Unreadable(_KEEPS_MOVING)

    def _locate(self) -> dict[_Address, list[_Place]]:
        places = defaultdict(list)
        for place, trace_id, span_ids in _holders(self._trace_ids):
            for start in range(0, len(span_ids), 8):
                places[trace_id, span_ids[start : start + 8]].append(place)
        return places

    def _open(self, place: _Place) -> dict[_Address, list[Record]]:
        if place not in self._opened:
            records = _records_at(self._keyring, place)
            by_span = defaultdict(list)
            for record in records:
                by_span[record.trace_id, record.span_id].append(record)
            weight = packs.weight(records)
            self._opened_bytes += weight
            while self._opened and self._opened_bytes > _KEPT_OPEN_BYTES:
                self._opened_bytes -= self._opened.pop(next(iter(self._opened)))[0]
            self._opened[place] = weight, by_span
        # Last in the dictionary is the most recently used.
        self._opened[place] = self._opened.pop(place)
        return self._opened[place][1]


def read_traces(keyring: Keyring, trace_ids: Mapping[UUID, bytes]) -> list[Record]:
    """Everything of these traces, which are given by key."""
    wanted = set(trace_ids.values())
    for _ in range(_ATTEMPTS):
        places = dict.fromkeys(place for place, *_ in _holders(trace_ids))
        try:
            records = [record for place in places for record in _records_at(keyring, place)]
        except _Moved:
            continue
        return list({identity_of(record): record for record in records if record.trace_id in wanted}.values())
    raise Unreadable(_KEEPS_MOVING)


def _holders(trace_ids: Mapping[UUID, bytes]) -> Iterator[tuple[_Place, bytes, bytes]]:
    """Each blob that holds something of a trace, with the trace's id and those of the spans."""
    keys = iter(trace_ids)
    while group := list(islice(keys, _KEYS_AT_ONCE)):
        # Chunks first: one that is sealed between these two queries is then listed twice, rather than missed.
        in_chunks = Chunk.objects.filter(trace_key__in=group).order_by("received_at")
        chunks = list(in_chunks.values_list("id", "trace_key", "span_ids"))
        parts = SegmentPart.objects.filter(trace_key__in=group).order_by("id")
        for segment_id, key, span_ids in parts.values_list("segment_id", "trace_key", "span_ids"):
            yield (Segment, segment_id), trace_ids[key], bytes(span_ids)
        for chunk_id, key, span_ids in chunks:
            yield (Chunk, chunk_id), trace_ids[key], bytes(span_ids)


def _records_at(keyring: Keyring, place: _Place) -> list[Record]:
    model, key = place
    if model is Chunk:
        for chunk in bulk.load(Chunk.objects.filter(id=key)):
            return open_chunk(keyring, chunk)
    else:
        for segment in bulk.load(Segment.objects.filter(id=key)):
            try:
                return open_segment(keyring, segment)
            except ObjectMissing:
                # Unless it was replaced, and its object deleted, since its row was read.
                if Segment.objects.filter(id=key).exists():
                    raise
    raise _Moved
