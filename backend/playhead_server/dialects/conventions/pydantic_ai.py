"""What Pydantic AI writes beside, or wrote before, GenAI's attributes."""

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import as_list, as_mapping, decoded, decoded_structure
from playhead_server.dialects.conventions.genai_events import content_in
from playhead_server.dialects.messages import request_messages
from playhead_server.dialects.types import Content, Kind
from playhead_server.dialects.view import Occurrence, SpanView
from playhead_server.otlp.values import Attributes


class PydanticAI(Dialect):
    kind_keys = ("agent_name", "model_request_parameters")
    cost_keys = ("operation.cost",)
    content_keys = (
        "pydantic_ai.all_messages",
        "all_messages_events",
        "final_result",
        "tool_arguments",
        "tool_response",
    )

    def kind(self, view: SpanView) -> Kind | None:
        return Kind.AGENT_RUN if "agent_name" in view.attributes and view.origin.scope_name == "pydantic-ai" else None

    def content(self, view: SpanView, kind: Kind) -> Content:
        first = view.attributes.first
        if kind is Kind.TOOL_CALL:
            return Content(decoded(first("tool_arguments")), decoded(first("tool_response")))
        if kind is Kind.LLM_CALL:
            return _events(first("events"), kind)
        history = (
            request_messages(decoded(first("pydantic_ai.all_messages")))
            or _events(first("all_messages_events"), kind).input_messages
        )
        # The history includes the run's own work, so its input is the user's last message.
        asked = [message for message in history or [] if message["role"] == "user"][-1:] or None
        return Content(asked, decoded_structure(first("final_result")), asked)


def _events(text: object, kind: Kind) -> Content:
    """Its first format lists GenAI's events in one attribute."""
    events = [as_mapping(event) for event in as_list(decoded(text))]
    return content_in([Occurrence(str(event.get("event.name")), 0, Attributes(()), event) for event in events], kind)
