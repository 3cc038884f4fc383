"""What a span means, whichever convention it was written in."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, NotRequired, TypedDict


class Kind(StrEnum):
    AGENT_RUN = "agent.run"
    LLM_CALL = "llm.call"
    TOOL_CALL = "tool.call"
    QUERY_EXECUTE = "query.execute"
    MEMORY_READ = "memory.read"
    MEMORY_WRITE = "memory.write"
    MEMORY_DELETE = "memory.delete"
    POLICY_CHECK = "policy.check"
    DECISION = "decision"
    EMBEDDING = "embedding"
    SPAN = "span"


Part = dict[str, Any]
"""A message part as in OpenTelemetry GenAI: `type`, and the fields of that type."""


class Message(TypedDict):
    role: str
    parts: list[Part]
    name: NotRequired[str]
    finish_reason: NotRequired[str]


class Document(TypedDict):
    id: str | None
    content: str | None
    score: float | None
    metadata: Any


class Usage(NamedTuple):
    """Tokens as reported. None is unknown, which is not zero. `input` includes cache reads and writes."""

    input: int | None = None
    output: int | None = None
    cached: int | None = None
    cache_write: int | None = None


@dataclass(frozen=True, slots=True)
class Content:
    """A span's payload. Whatever the span does not carry is None."""

    input: Any = None
    output: Any = None
    input_messages: list[Message] | None = None
    output_messages: list[Message] | None = None
    tool_name: str | None = None
    documents: list[Document] | None = None
