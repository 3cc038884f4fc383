"""Ask the dialects for a span's payload, and merge their answers."""

from dataclasses import dataclass, fields, replace

from playhead_server.dialects.coerce import as_text, first_answer
from playhead_server.dialects.conventions.genai_events import content_in
from playhead_server.dialects.facts import EXCEPTION_EVENTS, has_failed, kind_of, tool_name_of
from playhead_server.dialects.shapes import shape_of
from playhead_server.dialects.titles import title_of
from playhead_server.dialects.types import Content, Kind
from playhead_server.dialects.view import SpanView
from playhead_server.otlp.values import Attributes


@dataclass(frozen=True, slots=True)
class Failure:
    type: str | None
    message: str | None
    stacktrace: str | None


def read_title(view: SpanView) -> str | None:
    shape = shape_of(view.attributes)
    kind = kind_of(view, shape)
    title = first_answer(title_of(dialect.opening(view, kind)) for dialect in shape.speakers)
    return title or title_of(content_in(view.span_events(), kind))


def read_content(view: SpanView) -> Content:
    shape = shape_of(view.attributes)
    kind = kind_of(view, shape)
    answers = [dialect.content(view, kind) for dialect in shape.speakers]
    # Apart, because a sender may write the same messages to both.
    answers += [content_in(view.span_events(), kind), content_in(view.log_records(), kind)]
    merged = Content(*(first_answer(getattr(answer, field.name) for answer in answers) for field in fields(Content)))
    prompts = [answer.input_messages for answer in answers if answer.input_messages]
    dialogue = next((prompt for prompt in prompts if any(message["role"] != "system" for message in prompt)), None)
    if dialogue is not None and dialogue is not prompts[0]:
        # The instructions are on the span, and the rest is in an event or a log record.
        merged = replace(merged, input_messages=dialogue if dialogue[0]["role"] == "system" else prompts[0] + dialogue)
    return replace(merged, tool_name=tool_name_of(view, shape)) if kind is Kind.TOOL_CALL else merged


def read_failure(view: SpanView) -> Failure | None:
    if not has_failed(view, shape_of(view.attributes)):
        return None
    exceptions = [one for one in view.log_records() + view.span_events() if one.name in EXCEPTION_EVENTS]
    raised = exceptions[-1].attributes if exceptions else Attributes(())
    stated = view.span.status.message or view.attributes.first("langfuse.observation.status_message")
    return Failure(
        type=as_text(raised.first("exception.type") or view.attributes.first("error.type")),
        message=as_text(raised.first("exception.message") or stated),
        stacktrace=as_text(raised.first("exception.stacktrace")),
    )
