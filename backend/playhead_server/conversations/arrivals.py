"""The work on newly arrived records that needs no lock: reading, compressing and encrypting."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from uuid import UUID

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
from playhead_server.storage.blobs import new_chunk
from playhead_server.storage.models import Chunk

# An agent's input is what the user wrote. A prompt has that too, but often among pasted documents.
_ROOT, _AGENT, _PROMPT, _LOGGED = range(4)
_TITLED = frozenset({Kind.AGENT_RUN, Kind.SPAN, Kind.LLM_CALL})


@dataclass(slots=True)
class Arrival:
    """Spans and log records of one trace, each once."""

    trace_key: UUID
    readings: Sequence[Reading]
    events: list[Event]
    log_entries: list[LogEntry]
    scores: Sequence[Annotation]
    chunk: Chunk
    title_rank: bytes | None = None
    encrypted_title: bytes | None = None


def prepare_arrival(reader: Reader, records: Sequence[Record], received_at: datetime) -> Arrival:
    keyring, received_ns = reader.keyring, nanoseconds(received_at)
    key = ids.trace_key(keyring, reader.project_id, records[0].trace_id)
    readings = []
    scores: list[Annotation] = []
    titled: list[tuple[bytes, Record]] = []
    for raw in records:
        if isinstance(raw, RawLog):
            reading = reader.read_log(raw, log := Occurrence.of_log(raw), received_ns)
            evaluations = evaluations_in_log(raw, log)
            if reading.row.has_content:
                # The history is logged message by message, so the turn's own words come last.
                titled.append((reading.rank(_LOGGED, latest_first=True), raw))
        else:
            reading = reader.read_span(raw, view := reader.view(raw), received_ns)
            evaluations = evaluations_in_span(view)
            if (priority := _title_priority(reading.row)) is not None:
                titled.append((reading.rank(priority), raw))
        readings.append(reading)
        if evaluations:
            scores += scores_of(reader, reading, evaluations)
    chunk = new_chunk(keyring, reader.project_id, key, records, received_at)
    rows = [reading.row for reading in readings]
    events, log_entries = [row for row in rows if type(row) is Event], [row for row in rows if type(row) is LogEntry]
    arrival = Arrival(key, readings, events, log_entries, scores, chunk)
    for title_rank, raw in sorted(titled, key=itemgetter(0)):
        if title := _title(reader, raw):
            arrival.title_rank, arrival.encrypted_title = title_rank, Text.TITLE.encrypt(keyring, key, title)
            break
    return arrival


def _title(reader: Reader, raw: Record) -> str | None:
    """It parses the one record again, which costs less than keeping all of them parsed."""
    if isinstance(raw, RawLog):
        return title_of(content_in([Occurrence.of_log(raw)], Kind.LLM_CALL))
    return read_title(reader.view(raw))


def _title_priority(event: Event | LogEntry) -> int | None:
    if not (isinstance(event, Event) and event.has_content and event.kind in _TITLED):
        return None
    is_root = event.parent_span_id is None
    if event.kind == Kind.AGENT_RUN or (is_root and event.kind == Kind.SPAN):
        return _ROOT if is_root else _AGENT
    return _PROMPT if event.kind == Kind.LLM_CALL else None
