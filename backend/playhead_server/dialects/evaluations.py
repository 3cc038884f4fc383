"""The scores that a span or a log record reports. Nothing here raises, whatever the attributes hold."""

from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple

from playhead_server.dialects.coerce import as_name, as_number, as_text
from playhead_server.dialects.view import Occurrence, SpanView
from playhead_server.otlp.spans import NO_SPAN, RawLog
from playhead_server.otlp.values import Attributes

MAX_EVALUATIONS = 100  # of a span's events, and of each of its lists
SDK_SCOPE = "playhead"
_EVENT = "gen_ai.evaluation.result"
_UNNAMED = "evaluation"
# A span of one of these kinds did work of its own, so its link leads to a cause, not to what it scores.
_WORKING_KINDS = ("LLM", "TOOL", "RETRIEVER", "EMBEDDING", "RERANKER", "AGENT")


class Evaluation(NamedTuple):
    trace_id: bytes
    span_id: bytes | None
    """What is scored: this span, or without one the conversation that holds the trace."""
    name: str
    value: float | None
    label: str | None
    comment: str | None
    time_ns: int

    @property
    def says_something(self) -> bool:
        return not (self.value is None and self.label is None and self.comment is None)


class _About(Enum):
    SPAN = auto()
    TRACE = auto()
    SESSION = auto()


# Every name is spelt out, as looking a span's attributes up in a set is far quicker than matching their beginnings.
_LISTED = {
    f"{prefix}{word}s.{number}.{word}.name": about
    for prefix, about in (("", _About.SPAN), ("trace.", _About.TRACE), ("session.", _About.SESSION))
    for word in ("evaluation", "annotation")
    for number in range(MAX_EVALUATIONS)
}
_NAME_KEYS = frozenset(_LISTED)


def evaluations_in_span(view: SpanView) -> list[Evaluation]:
    """This runs for every span, and hardly any has one."""
    name_keys = _NAME_KEYS.intersection(view.attributes.names)
    found = [_from_attributes(view, key) for key in sorted(name_keys)] if name_keys else []
    if events := view.span.events:
        span = view.span
        scored = _real(span.parent_span_id) if view.origin.scope_name == SDK_SCOPE else span.span_id
        for event in islice((event for event in events if event.name == _EVENT), MAX_EVALUATIONS):
            found.append(_from_event(Attributes(event.attributes), span.trace_id, scored, event.time_unix_nano))
    return found and [evaluation for evaluation in found if evaluation.says_something]


def evaluations_in_log(raw: RawLog, log: Occurrence) -> list[Evaluation]:
    if log.name != _EVENT:
        return []
    evaluation = _from_event(log.attributes, raw.trace_id, _real(raw.span_id), log.time_ns)
    return [evaluation] if evaluation.says_something else []


def _from_event(attributes: Attributes, trace_id: bytes, span_id: bytes | None, time_ns: int) -> Evaluation:
    fields = ("name", "score.value", "score.label", "explanation")
    return _evaluation(trace_id, span_id, time_ns, *(attributes.first(f"gen_ai.evaluation.{key}") for key in fields))


def _from_attributes(view: SpanView, name_key: str) -> Evaluation:
    about, stem = _LISTED[name_key], name_key.removesuffix("name")
    trace_id, span_id = _linked(view) or (view.span.trace_id, view.span.span_id)
    sent = (view.attributes.first(stem + key) for key in ("name", "score", "label", "explanation"))
    return _evaluation(trace_id, span_id if about is _About.SPAN else None, view.span.end_time_unix_nano, *sent)


def _linked(view: SpanView) -> tuple[bytes, bytes] | None:
    """Feedback on a span that has ended comes in a new span, with one link to it."""
    if len(view.span.links) != 1 or view.attributes.first("openinference.span.kind") in _WORKING_KINDS:
        return None
    [link] = view.span.links
    is_valid = len(link.trace_id) == 16 and any(link.trace_id) and _real(link.span_id)
    return (link.trace_id, link.span_id) if is_valid else None


def _real(span_id: bytes) -> bytes | None:
    return span_id if len(span_id) == 8 and span_id != NO_SPAN else None


def _evaluation(trace_id: bytes, span_id: bytes | None, time_ns: int, *sent: Any) -> Evaluation:
    name, score, label, comment = sent
    value = float(score) if isinstance(score, bool) else as_number(score)
    if value is None and label is None:
        # Such as "pass", where a number belongs.
        label = score
    return Evaluation(trace_id, span_id, as_name(name) or _UNNAMED, value, _words(label), _words(comment), time_ns)


def _words(value: Any) -> str | None:
    return (as_text(value) or "").strip() or None
