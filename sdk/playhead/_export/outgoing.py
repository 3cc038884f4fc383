"""Make the copy of a span that Playhead receives: labelled, masked and safe to encode."""

from collections.abc import Mapping
from typing import Any

from opentelemetry.attributes import BoundedAttributes
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import Event, ReadableSpan
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import Link, SpanContext, Status

from playhead import _wire
from playhead._captures import attributes_from
from playhead._export.ended import EndedSpan
from playhead._export.masking import mask_text, mask_value
from playhead._export.settings import Settings
from playhead._values import encodable, to_json

# They say how to read and count a step, and hold nothing of the conversation.
_NEVER_MASKED = frozenset(
    {_wire.KIND, _wire.OPERATION, _wire.API, _wire.HTTP_STATUS, _wire.RESEND_COUNT, _wire.TIME_TO_FIRST_CHUNK}
    | {_wire.COST_USD, _wire.INPUT_TOKENS, _wire.OUTPUT_TOKENS, _wire.CACHED_TOKENS, _wire.CACHE_WRITE_TOKENS}
    | {_wire.SCORE_VALUE, _wire.BLOCK, _wire.RETURNS, _wire.RESULT_TYPE, _wire.TOOL_SOURCE}
    | {_wire.OUTPUT_SHAPE, _wire.ITEM_SHAPES, _wire.HELD_DURING}
    | {_wire.BRANCH, _wire.PROVENANCE, _wire.SOURCE, _wire.MATCH, _wire.IS_COMPARISON}
)


class _OutgoingSpan(ReadableSpan):
    """Passes on what the provider's limits cut from the original, so that the replay can name the gap."""

    dropped_attributes = 0
    dropped_events = 0
    dropped_links = 0


class Copier:
    """Copies the spans of one batch."""

    def __init__(self, settings: Settings) -> None:
        self._labels = settings.resource
        self._mask = settings.mask
        self._resources: dict[int, Resource] = {}
        self._scopes: dict[int, InstrumentationScope] = {}

    def copy(self, span: EndedSpan) -> ReadableSpan:
        description, attributes = span.status.description, span.attributes
        if span.captures:
            attributes = attributes | attributes_from(span.captures, attributes.get(_wire.KIND))
        outgoing = _OutgoingSpan(
            name=self._text("name", span.name),
            context=self._context(span.context),
            parent=span.parent,
            kind=span.kind,
            start_time=span.start_time,
            end_time=span.end_time,
            resource=self._resource(span.resource),
            instrumentation_scope=span.scope and self._scope(span.scope),
            attributes=self._attributes(attributes),
            status=Status(span.status.status_code, self._text("status", description)) if description else span.status,
            events=[
                Event(self._event_name(event), self._counted_attributes(event), event.timestamp)
                for event in span.events
            ],
            links=[Link(link.context, self._counted_attributes(link)) for link in span.links],
        )
        outgoing.dropped_attributes = span.dropped_attributes
        outgoing.dropped_events = span.dropped_events
        outgoing.dropped_links = span.dropped_links
        return outgoing

    def _text(self, path: str, text: object) -> str:
        return encodable(mask_text(self._mask, path, str(text)) if self._mask else str(text))

    def _event_name(self, event: Event) -> str:
        return event.name if event.name == _wire.SCORE_EVENT else self._text("event", event.name)

    def _attributes(self, attributes: Mapping[str, object] | None) -> dict[str, Any]:
        mask = self._mask
        return {
            encodable(key): _safe(mask_value(mask, key, value) if mask and key not in _NEVER_MASKED else value)
            for key, value in (attributes or {}).items()
            # A stream splits its text over many events, where no pattern would find it.
            if not (mask and key == _wire.STREAM)
        }

    def _counted_attributes(self, owner: Event | Link) -> BoundedAttributes:
        attributes = BoundedAttributes(attributes=self._attributes(owner.attributes))
        attributes.dropped = owner.dropped_attributes
        return attributes

    def _context(self, context: SpanContext) -> SpanContext:
        if self._mask is None or not context.trace_state:
            return context
        # Other vendors keep what they like in the trace state, and its syntax would not survive masking.
        return SpanContext(context.trace_id, context.span_id, context.is_remote, context.trace_flags)

    def _resource(self, resource: Resource) -> Resource:
        if id(resource) not in self._resources:
            attributes = self._attributes({**resource.attributes, **self._labels})
            self._resources[id(resource)] = Resource(attributes, resource.schema_url)
        return self._resources[id(resource)]

    def _scope(self, scope: InstrumentationScope) -> InstrumentationScope:
        if id(scope) not in self._scopes:
            attributes = self._attributes(scope.attributes)
            self._scopes[id(scope)] = InstrumentationScope(scope.name, scope.version, scope.schema_url, attributes)
        return self._scopes[id(scope)]


def _safe(value: object) -> object:
    """Mend what the exporter would leave out, and quote in its log: lone surrogates and integers beyond 64 bits."""
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**63 else to_json(value)
    if value is None or isinstance(value, (float, bytes)):
        return value
    if isinstance(value, (list, tuple)):
        return [_safe(item) for item in value]
    if isinstance(value, Mapping):
        return {encodable(str(key)): _safe(item) for key, item in value.items()}
    return to_json(value)
