"""Playhead's own SDK. It writes GenAI attributes where they exist, and these for the rest."""

from playhead_server.dialects.base import Dialect, SpanView
from playhead_server.dialects.coerce import as_name, decoded
from playhead_server.dialects.documents import read_documents
from playhead_server.dialects.messages import request_messages, response_messages
from playhead_server.dialects.types import Content, Kind

_KINDS = {kind.value: kind for kind in Kind}


class Playhead(Dialect):
    kind_keys = ("playhead.kind",)
    cost_keys = ("playhead.cost_usd",)
    content_keys = ("playhead.input", "playhead.output")

    def kind(self, view: SpanView) -> Kind | None:
        name = as_name(view.attributes.first("playhead.kind"))
        return None if name is None else _KINDS.get(name, Kind.SPAN)

    def content(self, view: SpanView, kind: Kind) -> Content:
        sent = decoded(view.attributes.first("playhead.input"))
        received = decoded(view.attributes.first("playhead.output"))
        if kind is Kind.LLM_CALL:
            return Content(sent, received, request_messages(sent), response_messages(received))
        return Content(sent, received, documents=read_documents(received) if kind is Kind.QUERY_EXECUTE else None)
