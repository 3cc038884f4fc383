"""Playhead's own SDK. It writes GenAI attributes where they exist, and these for the rest."""

from typing import Any

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import as_mapping, as_name, decoded
from playhead_server.dialects.messages import exchange
from playhead_server.dialects.parts import first_of
from playhead_server.dialects.types import Content, Kind, Usage
from playhead_server.dialects.usage import read_usage
from playhead_server.dialects.view import SpanView

_KINDS = {kind.value: kind for kind in Kind}


class Playhead(Dialect):
    kind_keys = ("playhead.kind",)
    cost_keys = ("playhead.cost_usd",)
    usage_json_keys = ("playhead.output",)
    content_keys = ("playhead.input", "playhead.output")

    def kind(self, view: SpanView) -> Kind | None:
        name = as_name(view.attributes.first("playhead.kind"))
        return None if name is None else _KINDS.get(name, Kind.SPAN)

    def usage(self, view: SpanView) -> Usage | None:
        """Counts that were not passed may still be in a provider's whole response."""
        if "gen_ai.usage.input_tokens" in view.attributes or self.kind(view) is not Kind.LLM_CALL:
            return None
        return read_usage(first_of(_response(view), "usage", "usage_metadata", "usageMetadata"))

    def model(self, view: SpanView) -> Any:
        return _response(view).get("model")

    def content(self, view: SpanView, kind: Kind) -> Content:
        first = view.attributes.first
        return exchange(decoded(first("playhead.input")), decoded(first("playhead.output")), kind)


def _response(view: SpanView) -> dict[str, Any]:
    return as_mapping(decoded(view.attributes.first("playhead.output")))
