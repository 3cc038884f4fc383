"""Every blob of spans opens, and holds what its rows say that it does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from uuid import UUID

from playhead_server.conversations import ids
from playhead_server.conversations.models import Event, Trace
from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.db.batches import batched
from playhead_server.db.snapshots import snapshot
from playhead_server.ingest.models import Batch, Quarantined
from playhead_server.otlp.spans import RawSpan, Record
from playhead_server.storage.blobs import open_batch, open_chunk, open_segment
from playhead_server.storage.models import Chunk, Segment, SegmentFilter, SegmentPart, TraceHolder
from playhead_server.storage.objects.base import AT_ONCE, ObjectMissing, StoreTrouble, side_by_side
from playhead_server.storage.objects.chosen import required_store
from playhead_server.storage.reading import SpanReader
from playhead_server.upkeep.verifying.index import split_ids
from playhead_server.upkeep.verifying.keys import Keyrings
from playhead_server.upkeep.verifying.paging import pages
from playhead_server.upkeep.verifying.report import Problem, Report


class Payloads:
    """In the order in which spans move, so that one that moves on meanwhile is met again."""

    def __init__(self, report: Report, keyrings: Keyrings) -> None:
        self._report, self._keyrings = report, keyrings
        self._trouble: StoreTrouble | None = None
        self._unfetched = 0

    def check(self) -> None:
        self._check_parcels(Batch, "inbox_batches")
        self._check_parcels(Quarantined, "quarantined")
        for page in pages(Chunk.objects.all(), "weight"):
            for chunk in bulk.load(Chunk.objects.filter(id__in=page)):
                self._check_blob(chunk, [chunk])
        for page in pages(Segment.objects.all(), "stored_bytes"):
            self._check_segments(page)
        if self._trouble:
            self._report.add(Problem("unchecked", f"Cold segments ({self._unfetched:,})", str(self._trouble)))

    def _check_parcels(self, model: type[Batch] | type[Quarantined], counted_as: str) -> None:
        for page in pages(model.objects.all(), "weight"):
            rows = model.objects.filter(pk__in=page).values_list("pk", "project_id", "blob_id", "span_count", "blob")
            for pk, project_id, blob_id, expected, blob in bulk.fetch(rows):
                if (keyring := self._keyrings.of_project(project_id)) is None:
                    continue
                self._report.checked[counted_as] += 1
                try:
                    if (count := len(open_batch(keyring, blob_id, blob))) != expected:
                        raise Unreadable(f"It holds {count:,} records, and {expected:,} were acknowledged.")
                except Unreadable as error:
                    if model.objects.filter(pk=pk).exists():
                        self._report.add(Problem("damaged_batch", f"{model._meta.label} {pk}", str(error), project_id))

    def _check_segments(self, page: list[UUID]) -> None:
        parts = defaultdict(list)
        with snapshot():
            segments = bulk.load(Segment.objects.filter(id__in=page))
            for part in bulk.load(SegmentPart.objects.filter(segment_id__in=page)):
                parts[part.segment_id].append(part)
            filtered = set(SegmentFilter.objects.filter(segment_id__in=page).values_list("segment_id", flat=True))
        for segment in segments:
            if segment.id not in filtered:
                self._add("index_disagrees", segment, parts[segment.id], "It has no filter, so search passes it over.")
        for some in batched(segments, AT_ONCE):
            for segment, blob in zip(some, side_by_side(self._fetch, some), strict=True):
                if isinstance(blob, StoreTrouble):
                    self._trouble, self._unfetched = blob, self._unfetched + 1
                elif isinstance(blob, ObjectMissing):
                    self._add("missing_object", segment, parts[segment.id], "The object store does not have it.")
                else:
                    segment.blob = blob
                    self._check_blob(segment, parts[segment.id])

    def _fetch(self, segment: Segment) -> bytes:
        if not segment.is_cold:
            return bytes(segment.blob or b"")
        # A store that is away is waited for once.
        if self._trouble:
            raise StoreTrouble(str(self._trouble))
        return required_store().get(str(segment.object_key))

    def _check_blob(self, row: Chunk | Segment, holders: Sequence[TraceHolder]) -> None:
        if (keyring := self._keyrings.of_project(row.project_id)) is None:
            return
        tier = "hot_chunks" if isinstance(row, Chunk) else "cold_segments" if row.is_cold else "warm_segments"
        self._report.checked[tier] += 1
        try:
            if isinstance(row, Segment):
                keyring.decrypt(row.wrapped_key, "segment key", row.id)
        except Unreadable as error:
            self._add("damaged_payload", row, holders, f"Its key does not open. {error}")
            return
        try:
            records = open_chunk(keyring, row) if isinstance(row, Chunk) else open_segment(keyring, row)
        except Unreadable as error:
            code = "damaged_object" if tier == "cold_segments" else "damaged_payload"
            self._add(code, row, holders, str(error.__cause__ if tier == "cold_segments" else error))
            return
        if lacking := sum(1 for _ in _lacking(keyring, row.project_id, records, holders)):
            self._add("index_disagrees", row, holders, f"Spans that it should hold, and does not: {lacking:,}.")

    def _add(self, code: str, row: Chunk | Segment, holders: Sequence[TraceHolder], message: str) -> None:
        """Unless it has been replaced or removed since its row was read."""
        if type(row).objects.filter(id=row.id).exists():
            is_object = isinstance(row, Segment) and code.endswith("_object")
            where = str(vars(row)["object_key"]) if is_object else f"{row._meta.label} {row.id}"
            turns = Trace.objects.filter(key__in=[holder.trace_key for holder in holders[:1]])
            conversation_id = turns.values_list("conversation_id", flat=True).first()
            self._report.add(Problem(code, where, message, row.project_id, conversation_id))


def _lacking(
    keyring: Keyring, project_id: UUID, records: Sequence[Record], holders: Sequence[TraceHolder]
) -> Iterator[bytes]:
    by_trace = defaultdict(list)
    for record in records:
        by_trace[record.trace_id].append(record)
    by_key = {ids.trace_key(keyring, project_id, trace_id): own for trace_id, own in by_trace.items()}
    for holder in holders:
        own, listed = by_key.get(holder.trace_key, []), split_ids(holder.span_ids)
        held = {record.span_id for record in own}
        yield from listed - held
        if only_logged := held - {record.span_id for record in own if isinstance(record, RawSpan)}:
            yield from _held_nowhere(keyring, holder.trace_key, own[0].trace_id, only_logged)


def _held_nowhere(keyring: Keyring, trace_key: UUID, trace_id: bytes, span_ids: set[bytes]) -> Iterator[bytes]:
    """A blob also lists the spans that it has only log records of. An event among those has its span in another."""
    events = Event.objects.filter(trace__key=trace_key, trace__payload_loss=None)
    reader = SpanReader(keyring, {trace_key: trace_id})
    for span_id in span_ids & set(map(ids.span_bytes, events.values_list("span_id", flat=True))):
        # The other blob's own check says that the store is away.
        with suppress(StoreTrouble):
            try:
                reader.read(trace_id, span_id)
            except Unreadable:
                if events.filter(span_id=ids.span_number(span_id)).exists():
                    yield span_id
