"""The texts that an event produced, to be looked for in later prompts."""

import json
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from playhead_server.analysis.chat import answer_in, as_it_is
from playhead_server.analysis.memories import memories_in, written_memories
from playhead_server.analysis.pieces import Pieces
from playhead_server.analysis.skeletons import skeleton
from playhead_server.dialects.coerce import as_sent, as_text
from playhead_server.dialects.parts import tool_result
from playhead_server.dialects.titles import words_of
from playhead_server.dialects.types import Content, Document, Kind

_MOST_FIELDS = 50
_LEAST_FIELD_LENGTH = 30


class Source(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"
    TOOL = "tool"
    RETRIEVAL = "retrieval"
    MEMORY = "memory"


class Clue(NamedTuple):
    source: Source
    event_id: str
    text: str
    skeleton: bytes
    label: str | None = None
    call_id: str | None = None
    is_placed: bool = False
    """All of it is in the prompt already, so excerpts of it are not looked for."""
    is_stand_in: bool = False
    """A part of a result, or a memory as it was written: it counts only where nothing better does."""


def _clue(source: Source, event_id: str, value: Any, label: str | None = None, call_id: str | None = None) -> Clue:
    text = as_sent(value)
    return Clue(source, event_id, text, skeleton(text), label, call_id)


def answer_clues(event_id: str, answer: Sequence[Pieces]) -> list[Clue]:
    pieces = [piece for message in answer for piece in message]
    # Some frameworks retell a tool call in words of their own, with only the arguments as they were.
    arguments = [piece.text.partition("(")[2][:-1] for piece in pieces if piece.type == "tool_call"]
    return [
        *(_clue(Source.ASSISTANT, event_id, text)._replace(is_stand_in=True) for text in arguments),
        *(_clue(Source.ASSISTANT, event_id, piece.text, None, piece.call_id) for piece in pieces),
    ]


def document_clues(event_id: str, documents: Sequence[Document] | None) -> list[Clue]:
    return [_clue(Source.RETRIEVAL, event_id, one["content"], one["id"]) for one in documents or ()]


def tool_clues(event_id: str, content: Content, call_id: str | None, error: str | None) -> list[Clue]:
    result = error if content.output is None else tool_result(content.output)
    whole = _clue(Source.TOOL, event_id, result, content.tool_name, call_id)
    reordered = []
    if isinstance(result, dict) and list(result) != sorted(result):
        text = json.dumps(result, sort_keys=True)
        reordered = [whole._replace(text=text, skeleton=skeleton(text), call_id=None, is_stand_in=True)]
    return [*_fields(whole, result), *reordered, whole]


def report_clues(event_id: str, content: Content) -> list[Clue]:
    """What an agent returned. A model call that wrote the same comes first."""
    texts = [part["content"] for part in answer_in(content) or as_it_is(content) if part["type"] == "text"]
    return [_clue(Source.ASSISTANT, event_id, text)._replace(is_stand_in=True) for text in texts]


def other_clues(event_id: str, kind: str, content: Content) -> list[Clue]:
    """Of a retrieval, a memory read or write, or whatever was given the user's words."""
    match kind:
        case Kind.QUERY_EXECUTE:
            return document_clues(event_id, content.documents) or [_clue(Source.RETRIEVAL, event_id, content.output)]
        case Kind.MEMORY_READ:
            wholes = [(_clue(Source.MEMORY, event_id, value, key), value) for key, value in memories_in(content.output)]
            return [clue for whole, value in wholes for clue in (*_fields(whole, value), whole)]
        case Kind.MEMORY_WRITE:
            written = written_memories(content.input)
            return [_clue(Source.MEMORY, event_id, value, key)._replace(is_stand_in=True) for key, value in written]
    return [_clue(Source.USER, event_id, words_of(content))]


def _fields(whole: Clue, value: Any) -> list[Clue]:
    """An application often pastes just one field of a result."""
    if isinstance(value, str):
        return []
    texts = [text for text in _texts(value) if len(text) >= _LEAST_FIELD_LENGTH][:_MOST_FIELDS]
    return [whole._replace(text=text, skeleton=skeleton(text), call_id=None, is_stand_in=True) for text in texts]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts(member)
    else:
        yield as_text(value) or ""
