"""Langfuse's SDKs."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import (
    as_count,
    as_mapping,
    as_name,
    as_number,
    call_arguments,
    decoded,
    decoded_structure,
)
from playhead_server.dialects.langchain import tool_output
from playhead_server.dialects.messages import exchange
from playhead_server.dialects.types import Content, Kind, Usage
from playhead_server.dialects.usage import count_in, read_usage
from playhead_server.dialects.view import SpanView

_KINDS = {
    "generation": Kind.LLM_CALL,
    "agent": Kind.AGENT_RUN,
    "tool": Kind.TOOL_CALL,
    "retriever": Kind.QUERY_EXECUTE,
    "embedding": Kind.EMBEDDING,
    "guardrail": Kind.POLICY_CHECK,
}
_CACHED = ("input_cached_tokens", "input_cache_read", "cache_read_input_tokens")
_WRITTEN = ("input_cache_creation", "cache_creation_input_tokens")
_FIRST_TOKEN = "langfuse.observation.completion_start_time"


class Langfuse(Dialect):
    kind_keys = ("langfuse.observation.type",)
    conversation_keys = ("langfuse.session.id",)
    user_keys = ("langfuse.user.id",)
    model_keys = ("langfuse.observation.model.name",)
    usage_json_keys = ("langfuse.observation.usage_details",)
    cost_keys = ("langfuse.observation.cost_details",)
    first_token_keys = {_FIRST_TOKEN: 1}
    error_keys = ("langfuse.observation.level",)
    content_keys = ("langfuse.observation.input", "langfuse.observation.output", "langfuse.trace.input")

    def kind(self, view: SpanView) -> Kind | None:
        # Its plain "span" says nothing, and may be stamped on another library's span.
        return _KINDS.get((as_name(view.attributes.first(*self.kind_keys)) or "").lower())

    def usage(self, view: SpanView) -> Usage | None:
        buckets = as_mapping(decoded(view.attributes.first(*self.usage_json_keys)))
        if "input" not in buckets and "output" not in buckets:
            return read_usage(buckets)
        # Its own buckets do not overlap: "input" leaves out the cache, and "output" the reasoning.
        return Usage(
            _sum(buckets, "input"), _sum(buckets, "output"), count_in(buckets, *_CACHED), count_in(buckets, *_WRITTEN)
        )

    def cost(self, view: SpanView) -> Any:
        costs = as_mapping(decoded(super().cost(view)))
        if "total" in costs or not costs:
            return costs.get("total")
        return sum(as_number(amount) or 0 for amount in costs.values())

    def seconds_to_first_token(self, view: SpanView) -> float | None:
        try:
            moment = datetime.fromisoformat(decoded(view.attributes.first(_FIRST_TOKEN)))
            return (
                moment if moment.tzinfo else moment.replace(tzinfo=UTC)
            ).timestamp() - view.span.start_time_unix_nano / 1e9
        except (TypeError, ValueError, OverflowError):
            return None

    def failed(self, view: SpanView) -> bool:
        return bool(view.attributes.first(*self.error_keys) == "ERROR")

    def content(self, view: SpanView, kind: Kind) -> Content:
        # Text is sent as it is, and anything else as JSON.
        sent = decoded_structure(view.attributes.first("langfuse.observation.input", "langfuse.trace.input"))
        received = decoded_structure(view.attributes.first("langfuse.observation.output", "langfuse.trace.output"))
        content = exchange(call_arguments(sent), received, kind)
        return replace(content, output=tool_output(received)) if kind is Kind.TOOL_CALL else content


def _sum(buckets: dict[str, Any], side: str) -> int | None:
    counts = [count for name, value in buckets.items() if side in name and (count := as_count(value)) is not None]
    return as_count(sum(counts)) if counts else None
