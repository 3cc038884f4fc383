"""A span as it was sent, and the outcome of reading a request."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.otlp.errors import TooLarge
from playhead_server.otlp.limits import MAX_REPEATED_ORIGIN_BYTES, MAX_SPANS_PER_REQUEST


class RawSpan(NamedTuple):
    trace_id: bytes
    span_id: bytes
    origin: bytes
    """A serialised ResourceSpans holding the span's resource and scope, and no spans."""
    body: bytes
    """The serialised Span."""


@dataclass
class Export:
    """The valid spans of one request, and how many were rejected for which reason."""

    spans: list[RawSpan] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    _groups: int = 0
    _origin_bytes: int = 0

    def count_group(self, spans: int = 0) -> None:
        """Refuse an oversized request before a resource or scope, and the `spans` in it, are read."""
        self._groups += 1
        if len(self.spans) + self.rejected.total() + spans > MAX_SPANS_PER_REQUEST:
            raise TooLarge(f"The request has more than {MAX_SPANS_PER_REQUEST:,} spans. Send smaller batches.")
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

    def add(self, span: Span, origin: bytes, body: bytes) -> None:
        trace_id, span_id = span.trace_id, span.span_id
        if len(trace_id) != 16 or not any(trace_id):
            self.rejected["the trace id must be 16 bytes and not all zero"] += 1
        elif len(span_id) != 8 or not any(span_id):
            self.rejected["the span id must be 8 bytes and not all zero"] += 1
        elif len(span.parent_span_id) not in (0, 8):
            self.rejected["the parent span id must be 8 bytes or empty"] += 1
        else:
            self.spans.append(RawSpan(trace_id, span_id, origin, body))

    def rejection_message(self) -> str:
        return "; ".join(f"{count} rejected: {reason}" for reason, count in self.rejected.most_common(10))
