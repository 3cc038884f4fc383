"""A span as the dialects see it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.dialects.coerce import as_name
from playhead_server.otlp.spans import RawLog
from playhead_server.otlp.values import Attributes, Origin, plain


class Occurrence(NamedTuple):
    """A span event or a log record. Conventions have moved the same things from one to the other."""

    name: str
    time_ns: int
    attributes: Attributes
    body: Any = None

    @classmethod
    def of_log(cls, raw: RawLog) -> "Occurrence":
        record = LogRecord.FromString(raw.body)
        attributes = Attributes(record.attributes)
        name = record.event_name or as_name(attributes.first("event.name")) or ""
        return cls(name, record.time_unix_nano or record.observed_time_unix_nano, attributes, plain(record.body))


class SpanView(NamedTuple):
    span: Span
    attributes: Attributes
    origin: Origin
    logs: Sequence[RawLog] = ()
    """Given when someone looks. Indexing sees a span without them, since they may not have arrived."""

    @classmethod
    def parse(cls, body: bytes, origin: Origin, logs: Sequence[RawLog] = ()) -> "SpanView":
        span = Span.FromString(body)
        return cls(span, Attributes(span.attributes), origin, logs)

    def span_events(self) -> list[Occurrence]:
        return [
            Occurrence(event.name, event.time_unix_nano, Attributes(event.attributes)) for event in self.span.events
        ]

    def log_records(self) -> list[Occurrence]:
        ordered = sorted(
            (log.time_ns, raw.position, raw.identity, log) for raw in self.logs for log in [Occurrence.of_log(raw)]
        )
        return [log for *_, log in ordered]
