"""Playhead's own SDK. It writes GenAI attributes where they exist, and these for the rest."""

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import as_name, decoded
from playhead_server.dialects.messages import exchange
from playhead_server.dialects.types import Content, Kind
from playhead_server.dialects.view import SpanView

_KINDS = {kind.value: kind for kind in Kind}


class Playhead(Dialect):
    kind_keys = ("playhead.kind",)
    cost_keys = ("playhead.cost_usd",)
    content_keys = ("playhead.input", "playhead.output")

    def kind(self, view: SpanView) -> Kind | None:
        name = as_name(view.attributes.first("playhead.kind"))
        return None if name is None else _KINDS.get(name, Kind.SPAN)

    def content(self, view: SpanView, kind: Kind) -> Content:
        first = view.attributes.first
        return exchange(decoded(first("playhead.input")), decoded(first("playhead.output")), kind)
