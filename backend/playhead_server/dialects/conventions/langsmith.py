"""LangSmith's OpenTelemetry export, and anything else that puts a whole request in `gen_ai.prompt`."""

from dataclasses import replace

from playhead_server.dialects.base import CONVERSATION_NAMES, USER_NAMES, Dialect, under
from playhead_server.dialects.coerce import as_mapping, as_name, decoded, decoded_structure
from playhead_server.dialects.langchain import tool_output
from playhead_server.dialects.messages import exchange
from playhead_server.dialects.types import Content, Kind, Usage
from playhead_server.dialects.usage import read_usage
from playhead_server.dialects.view import SpanView

_KINDS = {"llm": Kind.LLM_CALL, "tool": Kind.TOOL_CALL, "retriever": Kind.QUERY_EXECUTE, "embedding": Kind.EMBEDDING}
_DETAILS = "gen_ai.usage.input_token_details"


class LangSmith(Dialect):
    kind_keys = ("langsmith.span.kind",)
    # Not langsmith.trace.session_id, which is LangSmith's project.
    conversation_keys = under("langsmith.metadata", CONVERSATION_NAMES)
    user_keys = under("langsmith.metadata", USER_NAMES)
    model_keys = ("langsmith.metadata.ls_model_name",)
    provider_keys = ("langsmith.metadata.ls_provider",)
    usage_json_keys = ("langsmith.metadata.usage_metadata", _DETAILS)
    content_keys = ("gen_ai.prompt", "gen_ai.completion")

    def kind(self, view: SpanView) -> Kind | None:
        # It outranks the operation's name, which calls retrievers "embeddings" and prompt templates "chat".
        name = as_name(view.attributes.first(*self.kind_keys))
        return None if name is None else _KINDS.get(name.lower(), Kind.SPAN)

    def usage(self, view: SpanView) -> Usage | None:
        first = view.attributes.first
        # The details are a Python dict, printed.
        details = decoded((as_name(first(_DETAILS)) or "").replace("'", '"').replace("None", "null"))
        counts = {"input_tokens": first("gen_ai.usage.input_tokens"), "input_token_details": details}
        return super().usage(view) or read_usage(counts)

    def content(self, view: SpanView, kind: Kind) -> Content:
        sent, received = (decoded_structure(view.attributes.first(key)) for key in self.content_keys)
        if as_mapping(received).keys() == {"output"}:
            received = received["output"]
        content = exchange(sent, received, kind)
        return replace(content, output=tool_output(received)) if kind is Kind.TOOL_CALL else content
