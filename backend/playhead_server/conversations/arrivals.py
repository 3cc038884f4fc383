"""The work on newly arrived spans that needs no lock: reading, compressing and encrypting."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from playhead_server.api.fields import nanoseconds
from playhead_server.conversations import ids
from playhead_server.conversations.readings import Reading, SpanReader
from playhead_server.conversations.texts import Text
from playhead_server.crypto.keyring import Keyring
from playhead_server.dialects.interpret import read_title
from playhead_server.dialects.types import Kind
from playhead_server.otlp.spans import RawSpan
from playhead_server.storage.blobs import new_chunk
from playhead_server.storage.models import Chunk


@dataclass(frozen=True)
class Arrival:
    """Spans of one trace, each once."""

    trace_key: UUID
    readings: Sequence[Reading]
    chunk: Chunk
    title_rank: bytes | None
    encrypted_title: bytes | None


def prepare_arrival(keyring: Keyring, reader: SpanReader, spans: Sequence[RawSpan], received_at: datetime) -> Arrival:
    key = ids.trace_key(keyring, reader.project_id, spans[0].trace_id)
    # Parsed spans are let go trace by trace, which keeps a batch from needing twice its size in memory.
    views = [reader.view(span) for span in spans]
    received_ns = nanoseconds(received_at)
    readings = [reader.read(span, view, received_ns) for span, view in zip(spans, views, strict=True)]
    chunk = new_chunk(keyring, reader.project_id, key, spans, received_at)
    candidates = {
        reading.rank(priority): view
        for reading, view in zip(readings, views, strict=True)
        if (priority := _title_priority(reading)) is not None
    }
    for title_rank in sorted(candidates):
        if title := read_title(candidates[title_rank]):
            return Arrival(key, readings, chunk, title_rank, Text.TITLE.encrypt(keyring, key, title))
    return Arrival(key, readings, chunk, None, None)


def _title_priority(reading: Reading) -> int | None:
    """An agent's input is what the user wrote. A prompt has that too, but often among pasted documents."""
    if not reading.facts.has_content:
        return None
    kind, is_root = reading.facts.kind, reading.event.parent_span_id is None
    if kind is Kind.AGENT_RUN or (is_root and kind is Kind.SPAN):
        return 0 if is_root else 1
    return 2 if kind is Kind.LLM_CALL else None
