"""Langfuse's SDKs."""

import re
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
_OVERLAPPING = re.compile("priority|flex|ephemeral")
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
        return _disjoint_usage(
            {name: count for name, value in buckets.items() if (count := as_count(value)) is not None}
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


def _disjoint_usage(counts: dict[str, int]) -> Usage:
    """Its own buckets mostly do not overlap: "input" leaves out the cache, and "output" the reasoning."""
    # These do overlap: the same tokens again, by service tier and by the cache's lifetime.
    apart = {name: count for name, count in counts.items() if not _OVERLAPPING.search(name) and name not in _WRITTEN}
    inputs, outputs = ([count for name, count in apart.items() if side in name] for side in ("input", "output"))
    cached = count_in(counts, *_CACHED)
    written = count_in(counts, *_WRITTEN) or sum(count for name, count in counts.items() if "ephemeral" in name) or None
    output = sum(outputs) if outputs else None
    implied = counts.get("total", -1) - (output or 0)
    if implied >= (cached or 0) + (written or 0) + ("input" not in counts):
        return Usage(implied, output, cached, written)
    return Usage(sum(inputs) + (written or 0) if inputs else None, output, cached, written)
