"""The work on newly arrived records that needs no lock: reading, compressing and encrypting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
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


@dataclass(frozen=True)
class Arrival:
    """Spans and log records of one trace, each once."""

    trace_key: UUID
    readings: Sequence[Reading]
    scores: Sequence[Annotation]
    chunk: Chunk
    title_rank: bytes | None
    encrypted_title: bytes | None

    @property
    def events(self) -> list[Event]:
        return [reading.row for reading in self.readings if isinstance(reading.row, Event)]

    @property
    def log_entries(self) -> list[LogEntry]:
        return [reading.row for reading in self.readings if isinstance(reading.row, LogEntry)]


def prepare_arrival(reader: Reader, records: Sequence[Record], received_at: datetime) -> Arrival:
    keyring, received_ns = reader.keyring, nanoseconds(received_at)
    key = ids.trace_key(keyring, reader.project_id, records[0].trace_id)
    readings = []
    scores: list[Annotation] = []
    # Parsed spans are let go with this, which keeps a batch from needing twice its size in memory.
    titles: dict[bytes, Callable[[], str | None]] = {}
    for raw in records:
        if isinstance(raw, RawLog):
            reading = reader.read_log(raw, log := Occurrence.of_log(raw), received_ns)
            evaluations = evaluations_in_log(raw, log)
            if reading.row.has_content:
                # The history is logged message by message, so the turn's own words come last.
                titles[reading.rank(_LOGGED, latest_first=True)] = partial(_logged_title, log)
        else:
            reading = reader.read_span(raw, view := reader.view(raw), received_ns)
            evaluations = evaluations_in_span(view)
            if (priority := _title_priority(reading.row)) is not None:
                titles[reading.rank(priority)] = partial(read_title, view)
        readings.append(reading)
        if evaluations:
            scores += scores_of(reader, reading, evaluations)
    chunk = new_chunk(keyring, reader.project_id, key, records, received_at)
    for title_rank in sorted(titles):
        if title := titles[title_rank]():
            return Arrival(key, readings, scores, chunk, title_rank, Text.TITLE.encrypt(keyring, key, title))
    return Arrival(key, readings, scores, chunk, None, None)


def _logged_title(log: Occurrence) -> str | None:
    return title_of(content_in([log], Kind.LLM_CALL))


def _title_priority(event: Event | LogEntry) -> int | None:
    if not (isinstance(event, Event) and event.has_content):
        return None
    is_root = event.parent_span_id is None
    if event.kind == Kind.AGENT_RUN or (is_root and event.kind == Kind.SPAN):
        return _ROOT if is_root else _AGENT
    return _PROMPT if event.kind == Kind.LLM_CALL else None
