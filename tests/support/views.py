from playhead_server.dialects.view import SpanView
from playhead_server.otlp.protobuf import read_protobuf
from playhead_server.otlp.values import Origin
from tests.support.spans import export_request, key_values, span


def view(attributes, *, scope="tests", **fields):
    [raw] = read_protobuf(export_request([span(1, attributes=attributes, **fields)], scope=scope)).spans
    return SpanView.parse(raw.body, Origin.parse(raw.origin))


def event(name, attributes, **fields):
    return {"name": name, "attributes": key_values(attributes), **fields}


def said(role, *parts):
    return {"role": role, "parts": [{"type": "text", "content": p} if isinstance(p, str) else p for p in parts]}
