"""Google ADK's first schema. Its second is GenAI's."""

from typing import Any

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import decoded
from playhead_server.dialects.messages import exchange
from playhead_server.dialects.types import Content, Kind
from playhead_server.dialects.view import SpanView

_PREFIX = "gcp.vertex.agent."
_PLACEHOLDERS = ("{}", "<not specified>", "<not serializable>")


class GoogleADK(Dialect):
    conversation_keys = (f"{_PREFIX}session_id",)
    content_keys = tuple(_PREFIX + name for name in ("llm_request", "llm_response", "tool_call_args", "tool_response"))

    def kind(self, view: SpanView) -> Kind | None:
        if view.span.name == "call_llm":
            return Kind.LLM_CALL
        # Parallel tools are followed by one more span, for their merged results.
        return Kind.SPAN if view.span.name.endswith("(merged)") else None

    def content(self, view: SpanView, kind: Kind) -> Content:
        if kind is Kind.LLM_CALL:
            return exchange(_value(view, "llm_request"), _value(view, "llm_response"), kind)
        return Content(_value(view, "tool_call_args"), _value(view, "tool_response"))


def _value(view: SpanView, name: str) -> Any:
    value = view.attributes.first(_PREFIX + name)
    return None if value in _PLACEHOLDERS else decoded(value)
