"""Read an OTLP/protobuf request, keeping each span's bytes exactly as sent."""

from typing import Any

from google.protobuf.message import DecodeError
from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans, Span

from playhead_server.otlp.errors import Undecodable
from playhead_server.otlp.lenient import ShallowTraces, parse_mending_text
from playhead_server.otlp.spans import Export


def read_protobuf(body: bytes) -> Export:
    export = Export()
    try:
        for resource_spans in ShallowTraces.FromString(body).resource_spans:
            export.count_group()
            for scope_spans in resource_spans.scope_spans:
                export.count_group(len(scope_spans.spans))
                if scope_spans.spans:
                    _read_group(export, resource_spans, scope_spans)
    except DecodeError:
        raise Undecodable("The body is not a protobuf ExportTraceServiceRequest.") from None
    return export


def _read_group(export: Export, resource_spans: Any, scope_spans: Any) -> None:
    shell = type(resource_spans)(
        resource=resource_spans.resource,
        schema_url=resource_spans.schema_url,
        scope_spans=[{"scope": scope_spans.scope, "schema_url": scope_spans.schema_url}],
    )
    _, origin = parse_mending_text(ResourceSpans, shell.SerializeToString())
    export.count_origin(origin, len(scope_spans.spans))
    for sent in scope_spans.spans:
        try:
            span, body = parse_mending_text(Span, sent)
        except DecodeError:
            export.rejected["the span is not valid protobuf, or nests too deeply"] += 1
        else:
            export.add(span, origin, body)
