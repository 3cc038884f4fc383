"""Details that only the replay asks about, in whichever convention a span has them."""

from typing import Any

from playhead_server.dialects.coerce import as_count, as_list, as_mapping, as_name, decoded, numbered, unflatten
from playhead_server.dialects.parts import first_of
from playhead_server.dialects.types import Content
from playhead_server.dialects.view import SpanView

_CALL_ID_KEYS = ("gen_ai.tool.call.id", "tool_call.id", "tool.id", "ai.toolCall.id")
_DEFINITION_KEYS = ("gen_ai.tool.definitions", "ai.prompt.tools", "mlflow.chat.tools")
_REASON_KEYS = (
    *("gen_ai.response.finish_reasons", "gen_ai.response.finish_reason", "gen_ai.response.stop_reason"),
    *("llm.finish_reason", "llm.response.finish_reason", "ai.response.finishReason"),
)
_REASON_FIELDS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "reason")
_REASON_HOLDERS = ("choices", "candidates", "generations", "generation_info", "incomplete_details", "response_metadata")
_LIMIT_REASONS = {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"}
_NODE_KEYS = ("langsmith.metadata.langgraph_node", "traceloop.association.properties.langgraph_node")


def tool_call_id(view: SpanView) -> str | None:
    return as_name(view.attributes.first(*_CALL_ID_KEYS))


def tool_definitions(view: SpanView, content: Content) -> list[Any]:
    attributes, request = view.attributes, _request(view, content)
    listed = (
        decoded(attributes.first(*_DEFINITION_KEYS))
        or [as_mapping(one.get("tool")).get("json_schema") for one in numbered(unflatten(attributes, "llm.tools"))]
        or numbered(unflatten(attributes, "llm.request.functions"))
        or (request | as_mapping(request.get("config"))).get("tools")
    )
    return [decoded(definition) for definition in as_list(listed) if definition]


def history_is_with_the_provider(view: SpanView, content: Content) -> bool:
    return bool(first_of(_request(view, content), "previous_response_id", "conversation"))


def stopped_at_token_limit(view: SpanView, content: Content, output_tokens: int | None) -> bool:
    stated = [
        *as_list(decoded(view.attributes.first(*_REASON_KEYS))),
        *(message.get("finish_reason") for message in content.output_messages or ()),
        *_reasons_in(content.output),
    ]
    if reasons := {name.lower().rpartition(".")[2] for reason in stated if (name := as_name(reason))}:
        return bool(reasons & _LIMIT_REASONS)
    asked = first_of(_request(view, content), "max_tokens", "max_completion_tokens", "max_output_tokens")
    limit = as_count(view.attributes.first("gen_ai.request.max_tokens") or asked)
    return bool(limit) and limit == output_tokens


def is_snapshot(view: SpanView) -> bool:
    return view.attributes.first("playhead.snapshot") is True


def is_graph_node(view: SpanView) -> bool:
    """LangGraph names the node on everything inside it too, but only the node's own span has that name."""
    metadata = as_mapping(decoded(view.attributes.first("metadata")))
    node = as_name(view.attributes.first(*_NODE_KEYS) or metadata.get("langgraph_node"))
    return node is not None and node in (view.span.name, *view.span.name.removesuffix(".task").split(" ")[-1:])


def _request(view: SpanView, content: Content) -> dict[str, Any]:
    return as_mapping(decoded(view.attributes.first("llm.invocation_parameters"))) | as_mapping(content.input)


def _reasons_in(response: Any) -> list[Any]:
    if isinstance(response, list):
        return [reason for member in response for reason in _reasons_in(member)]
    fields = as_mapping(response)
    own = [fields[name] for name in _REASON_FIELDS if name in fields]
    return own + [reason for name in _REASON_HOLDERS if name in fields for reason in _reasons_in(fields[name])]
