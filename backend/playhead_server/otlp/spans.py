"""Spans and log records as they were sent, and the outcome of reading a request."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.otlp.errors import TooLarge
from playhead_server.otlp.limits import MAX_REPEATED_ORIGIN_BYTES, MAX_SPANS_PER_REQUEST

NO_SPAN = bytes(8)


class RawSpan(NamedTuple):
    trace_id: bytes
    span_id: bytes
    origin: bytes
    """A serialised ResourceSpans holding the span's resource and scope, and no spans."""
    body: bytes
    """The serialised Span."""


class RawLog(NamedTuple):
    trace_id: bytes
    span_id: bytes
    """Of the span that it belongs to, or NO_SPAN."""
    origin: bytes
    body: bytes
    position: int
    """Its place in its request, which orders records that a coarse clock gives the same time."""
    repeat: int
    """How many records before it in its request were identical. A prompt may well say "yes" twice."""

    @property
    def identity(self) -> bytes:
        """The same whenever this record is sent."""
        return self.repeat.to_bytes(4) + self.body


Record = RawSpan | RawLog


def identity_of(record: Record) -> bytes:
    return record.identity if isinstance(record, RawLog) else record.trace_id + record.span_id


@dataclass
class Export:
    """The valid records of one request, and how many were rejected for which reason."""

    spans: list[RawSpan] = field(default_factory=list)
    logs: list[RawLog] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    _groups: int = 0
    _records: int = 0
    _origin_bytes: int = 0
    _repeats: Counter[bytes] = field(default_factory=Counter)

    def count_group(self, spans: int = 0) -> None:
        """Refuse an oversized request before a resource or scope, and the `spans` in it, are read."""
        self._groups += 1
        self._records += spans
        if self._records > MAX_SPANS_PER_REQUEST:
            raise TooLarge(
                f"The request has more than {MAX_SPANS_PER_REQUEST:,} spans or records. Send smaller batches."
            )
        if self._groups > 2 * MAX_SPANS_PER_REQUEST:
            raise TooLarge(f"The request has more than {2 * MAX_SPANS_PER_REQUEST:,} resources and scopes.")

    def count_origin(self, origin: bytes, spans: int) -> None:
        # A resource is sent once but kept with every trace, so a huge one would multiply.
        self._origin_bytes += len(origin) * spans
        if self._origin_bytes > MAX_REPEATED_ORIGIN_BYTES:
            raise TooLarge(
                f"Counted once for each span, the resource attributes are over {MAX_REPEATED_ORIGIN_BYTES // 2**20} "
                "MiB. Send smaller batches, or move large values from the resource to a span."
            )

    def add(self, parsed: Span | LogRecord, origin: bytes, body: bytes) -> None:
        trace_id, span_id = parsed.trace_id, parsed.span_id
        has_trace = len(trace_id) == 16 and any(trace_id)
        if isinstance(parsed, LogRecord):
            if has_trace:
                owner = span_id if len(span_id) == 8 else NO_SPAN
                self.logs.append(RawLog(trace_id, owner, origin, body, len(self.logs), self._repeats[body]))
                self._repeats[body] += 1
            else:
                self.rejected["a log record needs a trace id, so emit it inside a span"] += 1
        elif not has_trace:
            self.rejected["the trace id must be 16 bytes and not all zero"] += 1
        elif len(span_id) != 8 or not any(span_id):
            self.rejected["the span id must be 8 bytes and not all zero"] += 1
        elif len(parsed.parent_span_id) not in (0, 8):
            self.rejected["the parent span id must be 8 bytes or empty"] += 1
        else:
            self.spans.append(RawSpan(trace_id, span_id, origin, body))

    def rejection_message(self) -> str:
        return "; ".join(f"{count} rejected: {reason}" for reason, count in self.rejected.most_common(10))
