"""The memories in a read's results or a write's input, however the store shapes them."""

import json
from typing import Any, NamedTuple

from playhead_server.dialects.coerce import as_list, as_mapping, as_name, as_text, decoded_structure
from playhead_server.dialects.parts import first_of

MAX_MEMORIES = 200

_LIST_KEYS = ("results", "memories", "records", "items")
_KEY_KEYS = ("key", "id", "memory_id")
_CONTENT_KEYS = ("content", "memory", "text", "value", "page_content")


class Memory(NamedTuple):
    key: str | None
    content: Any

    @property
    def words(self) -> str:
        """The same however the content was spaced, or its keys were ordered."""
        value = decoded_structure(self.content)
        text = json.dumps(value, sort_keys=True) if isinstance(value, dict | list) else as_text(value) or ""
        return " ".join(text.split())


def memories_in(value: Any) -> list[Memory]:
    if as_mapping(value).keys() & _LIST_KEYS:
        value = first_of(value, *_LIST_KEYS)
    return [_memory(item) for item in as_list(value)[:MAX_MEMORIES]]


def written_memories(change: Any) -> list[Memory]:
    memories = memories_in(change)
    records = memories[0].content if len(memories) == 1 else None
    # OpenTelemetry GenAI writes a list of records, each with an id and content of its own.
    if records and isinstance(records, list) and all(as_mapping(one).keys() & _CONTENT_KEYS for one in records):
        return [Memory(key or memories[0].key, content) for key, content in memories_in(records)]
    return memories


def _memory(item: Any) -> Memory:
    fields = as_mapping(item)
    key = as_name(first_of(fields, *_KEY_KEYS))
    return Memory(key, first_of(fields, *_CONTENT_KEYS) if fields.keys() & _CONTENT_KEYS else item)
