"""A span that waits to be sent, cut loose from the application's objects."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import Event, ReadableSpan
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import Link, SpanContext, SpanKind, Status

from playhead._captures import Captures

# Roughly what the objects around the text take in memory, which is more than their share of a request.
_SPAN_OVERHEAD = 1024
_VALUE_OVERHEAD = 32


@dataclass(slots=True)
class EndedSpan:
    name: str
    context: SpanContext
    parent: SpanContext | None
    start_time: int | None
    end_time: int | None
    resource: Resource
    scope: InstrumentationScope | None
    attributes: dict[str, object]
    status: Status
    kind: SpanKind = SpanKind.INTERNAL
    events: Sequence[Event] = ()
    links: Sequence[Link] = ()
    dropped_attributes: int = 0
    dropped_events: int = 0
    dropped_links: int = 0
    captures: Captures | None = None
    """Further attributes, which are not JSON yet."""

    @classmethod
    def of(cls, span: ReadableSpan) -> "EndedSpan":
        return cls(
            span.name,
            span.context,
            span.parent,
            span.start_time,
            span.end_time,
            span.resource,
            span.instrumentation_scope,
            dict(span.attributes or {}),
            span.status,
            span.kind,
            span.events,
            span.links,
            span.dropped_attributes,
            span.dropped_events,
            span.dropped_links,
        )

    def memory_size(self) -> int:
        captured = sum(len(each.data) for each in self.captures.values()) if self.captures else 0
        return _SPAN_OVERHEAD + captured + self._measure(str.__sizeof__)

    def text_length(self) -> int:
        """Characters, each of which takes at least a byte of a request. In memory it may take four."""
        return self._measure(len)

    def _measure(self, size_of_text: Callable[[str], int]) -> int:
        size = len(self.status.description or "") + _measure(self.name, size_of_text)
        for value in self.attributes.values():
            size += size_of_text(value) if type(value) is str else _measure(value, size_of_text)
        for event in self.events:
            size += _measure((event.name, event.attributes), size_of_text)
        for link in self.links:
            size += _measure(link.attributes, size_of_text)
        return size


def _measure(value: object, size_of_text: Callable[[str], int]) -> int:
    if isinstance(value, str):
        return size_of_text(value)
    if isinstance(value, bytes):
        return len(value)
    if isinstance(value, (tuple, list)):
        return _VALUE_OVERHEAD + sum(_measure(item, size_of_text) for item in value)
    if isinstance(value, Mapping):
        return _VALUE_OVERHEAD + sum(_measure(item, size_of_text) for item in value.items())
    return 8
