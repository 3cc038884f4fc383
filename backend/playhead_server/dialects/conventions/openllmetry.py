"""OpenLLMetry: its decorators, and the numbered messages that it wrote before it moved to GenAI's."""

from typing import Any

from playhead_server.dialects.base import CONVERSATION_NAMES, USER_NAMES, Dialect, under
from playhead_server.dialects.coerce import as_mapping, as_name, call_arguments, decoded, numbered, unflatten
from playhead_server.dialects.documents import read_documents
from playhead_server.dialects.langchain import tool_output
from playhead_server.dialects.messages import read_message
from playhead_server.dialects.parts import blocks_in, first_of, text_part
from playhead_server.dialects.types import Content, Kind, Message
from playhead_server.dialects.view import SpanView

_PROPERTIES = "traceloop.association.properties"
_ENTITY_KINDS = {"workflow": Kind.AGENT_RUN, "agent": Kind.AGENT_RUN, "tool": Kind.TOOL_CALL}
_REQUEST_KINDS = {
    "chat": Kind.LLM_CALL,
    "completion": Kind.LLM_CALL,
    "embedding": Kind.EMBEDDING,
    "rerank": Kind.QUERY_EXECUTE,
}
_RESULT_EVENTS = ("db.query.result", "db.search.result")


class OpenLLMetry(Dialect):
    kind_keys = ("traceloop.span.kind", "llm.request.type", "db.system")
    conversation_keys = under(_PROPERTIES, CONVERSATION_NAMES)
    user_keys = under(_PROPERTIES, USER_NAMES)
    tool_name_keys = ("traceloop.entity.name",)
    content_keys = (
        *("traceloop.entity.input", "traceloop.entity.output"),
        *("gen_ai.prompt.0.content", "gen_ai.prompt.0.user", "gen_ai.completion.0.content"),
    )

    def kind(self, view: SpanView) -> Kind | None:
        first = view.attributes.first
        if first("gen_ai.operation.name") == "vector_db_retrieve":
            return Kind.QUERY_EXECUTE
        if "db.system" in view.attributes and any(event.name in _RESULT_EVENTS for event in view.span.events):
            return Kind.QUERY_EXECUTE
        entity, request = as_name(first("traceloop.span.kind")), as_name(first("llm.request.type"))
        return _ENTITY_KINDS.get(entity or "") or _REQUEST_KINDS.get(request or "")

    def content(self, view: SpanView, kind: Kind) -> Content:
        first = view.attributes.first
        sent = _unwrapped(decoded(first("traceloop.entity.input")), "inputs", "input_str", "query")
        received = _unwrapped(decoded(first("traceloop.entity.output")), "outputs", "output")
        match kind:
            case Kind.TOOL_CALL:
                return Content(sent, tool_output(received))
            case Kind.QUERY_EXECUTE:
                return Content(sent, received, documents=read_documents(_results(view) or received))
        prompt, completion = _messages(view, "gen_ai.prompt", "user"), _messages(view, "gen_ai.completion", "assistant")
        return Content(
            prompt if sent is None else sent, completion if received is None else received, prompt, completion
        )


def _unwrapped(value: Any, *keys: str) -> Any:
    """LangChain's callbacks are recorded with their tags, metadata and keyword arguments around the value."""
    value = call_arguments(value)
    if isinstance(value, dict) and "kwargs" in value and (inner := first_of(value, *keys)) is not None:
        return inner
    return value


def _messages(view: SpanView, prefix: str, default_role: str) -> list[Message] | None:
    messages = []
    for sent in numbered(unflatten(view.attributes, prefix)):
        content = first_of(sent, "content", "user")
        if sent.get("role") == "thinking":
            content = [text_part(content, "reasoning")]
        fields = {
            "content": content if "tool_call_id" in sent else blocks_in(content),
            "tool_calls": numbered(sent.get("tool_calls")) or None,
        }
        messages.append(read_message(sent | fields, default_role))
    return messages or None


def _results(view: SpanView) -> list[dict[str, Any]]:
    events = [event for event in view.span_events() if event.name in _RESULT_EVENTS]
    return [as_mapping(unflatten(event.attributes, event.name)) for event in events]
