"""Ask the dialects about a span, and merge their answers."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, TypeVar

from opentelemetry.proto.trace.v1.trace_pb2 import Status

from playhead_server.dialects.base import Dialect, SpanView
from playhead_server.dialects.coerce import as_name, as_number, as_text
from playhead_server.dialects.registry import DIALECTS
from playhead_server.dialects.titles import title_of
from playhead_server.dialects.types import Content, Kind, Usage
from playhead_server.otlp.values import Attributes

T = TypeVar("T")

# A browser's own instrumentation sets session.id too, so any dedicated key outranks it.
_CONVERSATION_KEYS = sorted(
    (key for dialect in DIALECTS for key in dialect.conversation_keys), key=lambda key: key == "session.id"
)
_USER_KEYS = list(dict.fromkeys(key for dialect in DIALECTS for key in dialect.user_keys))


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
    kind, speakers = _recognise(view)
    attributes = view.attributes
    model = provider = usage = cost_usd = None
    has_content = False
    for dialect in speakers:
        if model is None and attributes.has_any(dialect.model_keys):
            model = as_name(attributes.first(*dialect.model_keys))
        if provider is None and attributes.has_any(dialect.provider_keys):
            provider = as_name(attributes.first(*dialect.provider_keys))
        usage = usage or dialect.usage(view)
        if cost_usd is None and attributes.has_any(dialect.cost_keys):
            cost_usd = as_number(dialect.cost(view))
        has_content = has_content or attributes.has_any(dialect.content_keys)
    conversation_id, user_id = _identity(view, _CONVERSATION_KEYS), _identity(view, _USER_KEYS)
    return Facts(kind, _failed(view), conversation_id, user_id, model, provider, usage, cost_usd, has_content)


def _identity(view: SpanView, keys: list[str]) -> str | None:
    for source in (view.attributes, view.origin.resource):
        if source.has_any(keys) and (name := as_name(source.first(*keys))):
            return name
    return None


def read_title(view: SpanView) -> str | None:
    kind, speakers = _recognise(view)
    return _first(title_of(dialect.opening(view, kind)) for dialect in speakers)


def read_content(view: SpanView) -> Content:
    kind, speakers = _recognise(view)
    answers = [dialect.content(view, kind) for dialect in speakers]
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


def _recognise(view: SpanView) -> tuple[Kind, list[Dialect]]:
    kind, speakers = None, []
    for dialect in DIALECTS:
        claimed = dialect.kind(view)
        if claimed is not None or view.attributes.has_any(dialect.telltale_keys):
            kind = kind or claimed
            speakers.append(dialect)
    return kind or Kind.SPAN, speakers


def _failed(view: SpanView) -> bool:
    code = view.span.status.code
    if code != Status.STATUS_CODE_UNSET:
        # An explicit OK after an exception event means that the exception was handled.
        return code == Status.STATUS_CODE_ERROR
    return bool(view.attributes.first("error.type")) or "exception" in [event.name for event in view.span.events]


def _first(answers: Iterable[T | None]) -> T | None:
    for answer in answers:
        if answer is not None:
            return answer
    return None
