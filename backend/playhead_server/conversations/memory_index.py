"""Leads from a memory to the write that made it, in any of a project's conversations, by keyed hashes alone."""

from collections.abc import Sequence

from playhead_server.analysis.memories import Memory, written_memories
from playhead_server.conversations import ids
from playhead_server.conversations.models import Event, MemoryWrite
from playhead_server.conversations.readings import Reader, Reading
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.dialects.interpret import read_content
from playhead_server.dialects.types import Kind
from playhead_server.otlp.spans import RawSpan

_WRITE = Kind.MEMORY_WRITE.value


def digests_of(keyring: Keyring, memory: Memory) -> tuple[int | None, int | None]:
    """Of its key and of its content."""

    def digest(purpose: str, value: bytes) -> int | None:
        return ids.span_number(keyring.digest(purpose, value)[:8]) if value else None

    return digest("memory key", (memory.key or "").encode()), digest("memory content", memory.words.encode())


def index_memory_writes(reader: Reader, readings: Sequence[Reading]) -> None:
    """Call it once the readings' events know their traces."""
    bulk.insert(
        [
            bulk.make(
                MemoryWrite,
                project_id=reader.project_id,
                trace_id=event.trace_id,
                span_id=event.span_id,
                start_ns=event.start_ns,
                key_digest=key,
                content_digest=content,
            )
            for one in readings
            if isinstance(event := one.row, Event) and event.kind == _WRITE and isinstance(one.raw, RawSpan)
            for memory in written_memories(read_content(reader.view(one.raw)).input)
            for key, content in [digests_of(reader.keyring, memory)]
        ]
    )
