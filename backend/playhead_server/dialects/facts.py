"""The few things about a span that are indexed. This runs for every span, so it parses no messages."""

import re

from msgspec import Struct
from opentelemetry.proto.trace.v1.trace_pb2 import Status

from playhead_server.dialects.coerce import as_name, as_number, first_answer
from playhead_server.dialects.conventions.genai_events import carries_words
from playhead_server.dialects.cuts import is_cut
from playhead_server.dialects.identity import NO_OWN_KEYS, Identity, OwnKeys, read_identity, read_name
from playhead_server.dialects.shapes import Shape, shape_of
from playhead_server.dialects.types import Kind, Usage
from playhead_server.dialects.usage import merge_usage
from playhead_server.dialects.view import SpanView

EXCEPTION_EVENTS = ("exception", "gen_ai.client.operation.exception")
_CHUNK_EVENTS = ("First Token Stream Event", "llm.content.completion.chunk", "gen_ai.content.completion.chunk")
# What senders write in place of a payload that they were told to leave out.
_WITHHELD = (None, "", "{}", "<not specified>", "__REDACTED__")
_MESSAGES = re.compile(r'\[\{"role": ?"\w+", ?"parts": ?\[\{"type"')
_WORDS = re.compile(r'"(?:content|text|arguments|response|result|uri|url|file_id)"\s*:')


class Facts(Struct, frozen=True):
    kind: Kind
    failed: bool
    identity: Identity
    model: str | None
    provider: str | None
    tool_name: str | None
    usage: Usage | None
    cost_usd: float | None
    seconds_to_first_token: float | None
    has_content: bool
    is_cut: bool


def read_facts(view: SpanView, own_keys: OwnKeys = NO_OWN_KEYS) -> Facts:
    attributes = view.attributes
    shape = shape_of(attributes)
    kind = kind_of(view, shape)
    has_content, was_cut = False, "playhead.truncated" in attributes.names
    for payload in attributes.each(shape.content_keys):
        has_content, was_cut = has_content or _says_something(payload), was_cut or is_cut(payload)
    model = read_name(attributes, shape.model_keys, shape) if shape.model_keys else None
    first_token = None
    if kind is Kind.LLM_CALL:
        model = model or first_answer(as_name(dialect.model(view)) for dialect in shape.speakers)
        first_token = _seconds_to_first_token(view, shape)
        has_content = has_content or "events" in attributes
    return Facts(
        kind,
        has_failed(view, shape),
        read_identity(attributes, own_keys, shape),
        model,
        read_name(attributes, shape.provider_keys, shape) if shape.provider_keys else None,
        tool_name_of(view, shape) if kind is Kind.TOOL_CALL else None,
        merge_usage([dialect.usage(view) for dialect in shape.usage_speakers]) if shape.usage_speakers else None,
        first_answer(as_number(dialect.cost(view)) for dialect in shape.cost_speakers) if shape.cost_speakers else None,
        first_token,
        has_content or (bool(view.span.events) and any(map(carries_words, view.span_events()))),
        was_cut,
    )


def _says_something(payload: object) -> bool:
    if isinstance(payload, str) and _MESSAGES.match(payload):
        # Some senders keep the roles and the types of the parts, and leave out only the words.
        return _WORDS.search(payload) is not None
    return payload not in _WITHHELD


def kind_of(view: SpanView, shape: Shape) -> Kind:
    for dialect in shape.speakers:
        if (kind := dialect.kind(view)) is not None:
            return kind
    return Kind.SPAN


def tool_name_of(view: SpanView, shape: Shape) -> str:
    return read_name(view.attributes, shape.tool_name_keys, shape) or view.span.name


def has_failed(view: SpanView, shape: Shape) -> bool:
    if shape.error_speakers and any(dialect.failed(view) for dialect in shape.error_speakers):
        return True
    code = view.span.status.code
    if code != Status.STATUS_CODE_UNSET:
        # An explicit OK after an exception event means that the exception was handled.
        return code == Status.STATUS_CODE_ERROR
    if "error.type" in view.attributes.names and view.attributes.first("error.type"):
        return True
    return bool(view.span.events) and any(event.name in EXCEPTION_EVENTS for event in view.span.events)


def _seconds_to_first_token(view: SpanView, shape: Shape) -> float | None:
    for dialect in shape.timed_speakers:
        if (seconds := dialect.seconds_to_first_token(view)) is not None:
            return seconds
    if not view.span.events:
        return None
    chunks = [event.time_unix_nano for event in view.span.events if event.name in _CHUNK_EVENTS]
    return (min(chunks) - view.span.start_time_unix_nano) / 1e9 if chunks else None
