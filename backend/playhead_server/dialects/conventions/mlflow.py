"""MLflow Tracing, which JSON-encodes every value."""

from dataclasses import replace
from typing import Any

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import as_mapping, as_name, decoded
from playhead_server.dialects.langchain import tool_output
from playhead_server.dialects.messages import exchange
from playhead_server.dialects.types import Content, Kind, Usage
from playhead_server.dialects.usage import count_in
from playhead_server.dialects.view import SpanView

_KINDS = {
    **dict.fromkeys(["LLM", "CHAT_MODEL"], Kind.LLM_CALL),
    **dict.fromkeys(["AGENT", "WORKFLOW"], Kind.AGENT_RUN),
    **dict.fromkeys(["RETRIEVER", "RERANKER"], Kind.QUERY_EXECUTE),
    "TOOL": Kind.TOOL_CALL,
    "EMBEDDING": Kind.EMBEDDING,
    "GUARDRAIL": Kind.POLICY_CHECK,
    "MEMORY": Kind.MEMORY_READ,
}


class MLflow(Dialect):
    kind_keys = ("mlflow.spanType",)
    conversation_keys = ("mlflow.trace.session",)
    user_keys = ("mlflow.trace.user",)
    model_keys = ("mlflow.llm.model",)
    provider_keys = ("mlflow.llm.provider",)
    usage_json_keys = ("mlflow.chat.tokenUsage",)
    cost_keys = ("mlflow.llm.cost",)
    content_keys = ("mlflow.spanInputs", "mlflow.spanOutputs")
    quotes_names = True

    def kind(self, view: SpanView) -> Kind | None:
        return _KINDS.get((as_name(decoded(view.attributes.first(*self.kind_keys))) or "").upper())

    def usage(self, view: SpanView) -> Usage | None:
        counts = as_mapping(decoded(view.attributes.first(*self.usage_json_keys)))
        names = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        usage = Usage(*(count_in(counts, name) for name in names))
        return None if usage.input is None and usage.output is None else usage

    def model(self, view: SpanView) -> Any:
        return as_mapping(decoded(view.attributes.first("mlflow.spanInputs"))).get("model")

    def cost(self, view: SpanView) -> Any:
        return as_mapping(decoded(super().cost(view))).get("total_cost")

    def content(self, view: SpanView, kind: Kind) -> Content:
        sent, received = (decoded(view.attributes.first(key)) for key in self.content_keys)
        content = exchange(sent, received, kind)
        return replace(content, output=tool_output(received)) if kind is Kind.TOOL_CALL else content
