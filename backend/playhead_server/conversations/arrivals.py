"""The work on newly arrived records that needs no lock: reading, compressing and encrypting."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from playhead_server.api.fields import nanoseconds
from playhead_server.conversations import ids
from playhead_server.conversations.annotations.models import Annotation
from playhead_server.conversations.annotations.reported import scores_of
from playhead_server.conversations.models import Event, LogEntry
from playhead_server.conversations.readings import Reader, Reading
from playhead_server.conversations.texts import Text
from playhead_server.dialects.conventions.genai_events import content_in
from playhead_server.dialects.evaluations import evaluations_in_log, evaluations_in_span
from playhead_server.dialects.interpret import read_title
from playhead_server.dialects.titles import title_of
from playhead_server.dialects.types import Kind
from playhead_server.dialects.view import Occurrence
from playhead_server.otlp.spans import RawLog, Record
from playhead_server.storage import packs
from playhead_server.storage.blobs import new_chunk
from playhead_server.storage.models import Chunk
from playhead_server.storage.segments import SEGMENT_BYTES

# An agent's input is what the user wrote. A prompt has that too, but often among pasted documents.
_ROOT, _AGENT, _PROMPT, _LOGGED = range(4)
_OF_ROOTS: dict[str, int] = {Kind.AGENT_RUN: _ROOT, Kind.SPAN: _ROOT, Kind.LLM_CALL: _PROMPT}
_OF_CHILDREN: dict[str, int] = {Kind.AGENT_RUN: _AGENT, Kind.LLM_CALL: _PROMPT}


class Arrival(Struct):
    """Spans and log records of one trace, each once."""

    trace_key: UUID
    received_at: datetime
    chunks: list[Chunk]
    readings: list[Reading] = []
    events: list[Event] = []
    log_entries: list[LogEntry] = []
    scores: list[Annotation] = []
    title_rank: bytes | None = None
    encrypted_title: bytes | None = None


def prepare_arrivals(reader: Reader, traces: Collection[tuple[Sequence[Record], datetime]]) -> list[Arrival]:
    """From each trace's records, and when they were received.

    Each step is taken for all before the next, since a processor runs one short loop far faster than several in turn.
    """
    keyring, project_id = reader.keyring, reader.project_id
    arrivals = []
    for records, received_at in traces:
        key = ids.trace_key(keyring, project_id, records[0].trace_id)
        runs = packs.divide(records, SEGMENT_BYTES)  # so that any chunk fits a segment
        arrivals.append(
            Arrival(key, received_at, [new_chunk(keyring, project_id, key, run, received_at) for run in runs])
        )
    for arrival, (records, _) in zip(arrivals, traces, strict=True):
        _read(reader, arrival, records)
    for arrival in arrivals:
        _give_title(reader, arrival)
    return arrivals


def prepare_arrival(reader: Reader, records: Sequence[Record], received_at: datetime) -> Arrival:
    return prepare_arrivals(reader, [(records, received_at)])[0]


def _read(reader: Reader, arrival: Arrival, records: Sequence[Record]) -> None:
    received_ns = nanoseconds(arrival.received_at)
    for raw in records:
        if isinstance(raw, RawLog):
            reading = reader.read_log(raw, log := Occurrence.of_log(raw), received_ns)
            evaluations = evaluations_in_log(raw, log)
        else:
            reading = reader.read_span(raw, view := reader.view(raw), received_ns)
            evaluations = evaluations_in_span(view)
        arrival.readings.append(reading)
        if evaluations:
            arrival.scores += scores_of(reader, reading, evaluations)
    arrival.events = [one.row for one in arrival.readings if type(one.row) is Event]
    if len(arrival.events) < len(records):
        arrival.log_entries = [one.row for one in arrival.readings if type(one.row) is LogEntry]


def _give_title(reader: Reader, arrival: Arrival) -> None:
    by_priority = defaultdict(list)
    for one in arrival.readings:
        if one.row.has_content and (priority := _title_priority(one.row)) is not None:
            by_priority[priority].append(one)
    for priority in sorted(by_priority):
        # The history is logged message by message, so the turn's own words come last.
        ranked = {one.rank(priority, latest_first=priority == _LOGGED): one.raw for one in by_priority[priority]}
        for rank in sorted(ranked):
            if title := _title(reader, ranked[rank]):
                arrival.title_rank = rank
                arrival.encrypted_title = Text.TITLE.encrypt(reader.keyring, arrival.trace_key, title)
                return


def _title(reader: Reader, raw: Record) -> str | None:
    """It parses the one record again, which costs less than keeping all of them parsed."""
    if isinstance(raw, RawLog):
        return title_of(content_in([Occurrence.of_log(raw)], Kind.LLM_CALL))
    return read_title(reader.view(raw))


def _title_priority(row: Event | LogEntry) -> int | None:
    if not isinstance(row, Event):
        return _LOGGED
    return (_OF_ROOTS if row.parent_span_id is None else _OF_CHILDREN).get(row.kind)
