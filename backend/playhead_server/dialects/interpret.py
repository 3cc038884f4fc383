"""Ask the dialects about a span, and merge their answers."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, TypeVar

from opentelemetry.proto.trace.v1.trace_pb2 import Status

from playhead_server.dialects.base import SpanView
from playhead_server.dialects.coerce import as_name, as_number, as_text
from playhead_server.dialects.shapes import Shape, shape_of
from playhead_server.dialects.titles import title_of
from playhead_server.dialects.types import Content, Kind, Usage
from playhead_server.otlp.values import Attributes, Origin

T = TypeVar("T")


class Facts(NamedTuple):
    """The few fields of a span that are indexed."""

    kind: Kind
    failed: bool
    conversation_id: str | None
    user_id: str | None
    model: str | None
    provider: str | None
    usage: Usage | None
    cost_usd: float | None
    has_content: bool


@dataclass(frozen=True, slots=True)
class Failure:
    type: str | None
    message: str | None
    stacktrace: str | None


def read_facts(view: SpanView) -> Facts:
    shape, first = shape_of(view.attributes), view.attributes.first
    conversation_id, user_id = _identity(view.attributes, shape)
    if conversation_id is None or user_id is None:
        inherited = _resource_identity(view.origin)
        conversation_id, user_id = conversation_id or inherited[0], user_id or inherited[1]
    return Facts(
        _kind(view, shape),
        _failed(view),
        conversation_id,
        user_id,
        as_name(first(*shape.model_keys)) if shape.model_keys else None,
        as_name(first(*shape.provider_keys)) if shape.provider_keys else None,
        _first(dialect.usage(view) for dialect in shape.usage_speakers) if shape.usage_speakers else None,
        _first(as_number(dialect.cost(view)) for dialect in shape.cost_speakers) if shape.cost_speakers else None,
        shape.has_content,
    )


def _identity(attributes: Attributes, shape: Shape) -> tuple[str | None, str | None]:
    return (
        as_name(attributes.first(*shape.conversation_keys)) if shape.conversation_keys else None,
        as_name(attributes.first(*shape.user_keys)) if shape.user_keys else None,
    )


def _resource_identity(origin: Origin) -> tuple[str | None, str | None]:
    return _identity(origin.resource, shape_of(origin.resource))


def read_title(view: SpanView) -> str | None:
    shape = shape_of(view.attributes)
    kind = _kind(view, shape)
    return _first(title_of(dialect.opening(view, kind)) for dialect in shape.speakers)


def read_content(view: SpanView) -> Content:
    shape = shape_of(view.attributes)
    kind = _kind(view, shape)
    answers = [dialect.content(view, kind) for dialect in shape.speakers]
    merged = Content(*(_first(getattr(answer, field.name) for answer in answers) for field in fields(Content)))
    if kind is Kind.TOOL_CALL and merged.tool_name is None:
        return replace(merged, tool_name=view.span.name)
    return merged


def read_failure(view: SpanView) -> Failure | None:
    if not _failed(view):
        return None
    exceptions = [event for event in view.span.events if event.name == "exception"]
    raised = Attributes(exceptions[-1].attributes if exceptions else ())
    return Failure(
        type=as_text(raised.first("exception.type") or view.attributes.first("error.type")),
        message=as_text(raised.first("exception.message") or view.span.status.message or None),
        stacktrace=as_text(raised.first("exception.stacktrace")),
    )


def _kind(view: SpanView, shape: Shape) -> Kind:
    for dialect in shape.speakers:
        if (kind := dialect.kind(view)) is not None:
            return kind
    return Kind.SPAN


def _failed(view: SpanView) -> bool:
    code = view.span.status.code
    if code != Status.STATUS_CODE_UNSET:
        # An explicit OK after an exception event means that the exception was handled.
        return code == Status.STATUS_CODE_ERROR
    if "error.type" in view.attributes and view.attributes.first("error.type"):
        return True
    return bool(view.span.events) and any(event.name == "exception" for event in view.span.events)


def _first(answers: Iterable[T | None]) -> T | None:
    for answer in answers:
        if answer is not None:
            return answer
    return None
