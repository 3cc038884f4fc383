"""Logfire's wrappers of providers' clients, and its instrumented functions."""

from typing import Any

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import as_list, as_mapping, as_number, decoded, decoded_structure
from playhead_server.dialects.messages import exchange
from playhead_server.dialects.types import Content, Kind, Usage
from playhead_server.dialects.usage import read_usage
from playhead_server.dialects.view import SpanView

_ERROR_LEVEL = 17


class Logfire(Dialect):
    kind_keys = ("logfire.span_type",)
    usage_json_keys = ("gen_ai.usage.raw", "response_data")
    error_keys = ("logfire.level_num",)
    content_keys = ("response_data", "return")

    def kind(self, view: SpanView) -> Kind | None:
        first = view.attributes.first
        if "gen_ai.operation.name" in view.attributes or "LLM" not in as_list(first("logfire.tags")):
            return None
        if view.span.name.startswith("Embedding"):
            return Kind.EMBEDDING
        # A streamed call is a span that ends at the first byte, and then a log that has the answer.
        is_stream_start = _json(view, "request_data").get("stream") and "response_data" not in view.attributes
        return Kind.SPAN if is_stream_start and not view.span.status.code else Kind.LLM_CALL

    def model(self, view: SpanView) -> Any:
        return _json(view, "request_data").get("model")

    def usage(self, view: SpanView) -> Usage | None:
        return read_usage(_json(view, "gen_ai.usage.raw") or _json(view, "response_data").get("usage"))

    def failed(self, view: SpanView) -> bool:
        return (as_number(view.attributes.first(*self.error_keys)) or 0) >= _ERROR_LEVEL

    def content(self, view: SpanView, kind: Kind) -> Content:
        if kind is Kind.LLM_CALL:
            request, response = _json(view, "request_data"), _json(view, "response_data")
            has_prompt = request.keys() & {"messages", "input", "prompt"}
            answer = response.get("combined_chunk_content") or (response if response.keys() - {"usage"} else None)
            return exchange(request if has_prompt else None, answer, kind)
        names = as_mapping(_json(view, "logfire.json_schema").get("properties"))
        arguments = {
            name: decoded_structure(view.attributes.get(name)) for name in names if name != "return" and "." not in name
        }
        return Content(arguments or None, decoded_structure(view.attributes.get("return")))


def _json(view: SpanView, key: str) -> dict[str, Any]:
    return as_mapping(decoded(view.attributes.first(key)))
