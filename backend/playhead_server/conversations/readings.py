"""What the index takes from one span. An odd name, time or count is cleaned here; the original keeps it."""

import struct
import zlib
from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.conversations.ids import span_number
from playhead_server.conversations.models import Event
from playhead_server.db import bulk
from playhead_server.dialects.base import SpanView
from playhead_server.dialects.coerce import as_name
from playhead_server.dialects.interpret import Facts, read_facts
from playhead_server.dialects.prices import NANO, price_nanodollars
from playhead_server.dialects.registry import MAPPER_VERSION
from playhead_server.dialects.types import Usage
from playhead_server.otlp.spans import RawSpan
from playhead_server.otlp.values import Origin

MAX_LABEL_LENGTH = 200
MAX_DURATION_NS = 366 * 86_400 * NANO
MAX_COST_USD = 100_000
_LAST_START_NS = 2**63 - 1 - MAX_DURATION_NS
_RANK = struct.Struct(">BQ8s")
_UNKNOWN_USAGE = Usage()


class Reading(NamedTuple):
    raw: RawSpan
    facts: Facts
    event: Event

    def rank(self, priority: int) -> bytes:
        """Orders a trace's spans by `priority` and then by time, with no ties."""
        return _RANK.pack(priority, self.event.start_ns, self.raw.span_id)


class SpanReader:
    """Reads spans of one project, without parsing the same origin for each."""

    def __init__(self, project_id: UUID) -> None:
        self.project_id = project_id
        self._origin = cache(Origin.parse)
        self._origin_columns = cache(_origin_columns)

    def view(self, raw: RawSpan) -> SpanView:
        return SpanView.parse(raw.body, self._origin(raw.origin))

    def read(self, raw: RawSpan, view: SpanView, received_ns: int) -> Reading:
        span, facts = view.span, read_facts(view)
        start_ns, duration_ns = _times(span, received_ns)
        model, usage = label(facts.model), facts.usage or _UNKNOWN_USAGE
        event = bulk.make(
            Event,
            project_id=self.project_id,
            span_id=span_number(raw.span_id),
            parent_span_id=span_number(span.parent_span_id) or None,
            start_ns=start_ns,
            duration_ns=duration_ns,
            kind=facts.kind.value,
            name=label(span.name) or "",
            failed=facts.failed,
            model=model,
            has_content=facts.has_content,
            was_trimmed=bool(span.dropped_attributes_count or span.dropped_events_count),
            mapper_version=MAPPER_VERSION,
            input_tokens=usage.input,
            cached_tokens=usage.cached,
            cache_write_tokens=usage.cache_write,
            output_tokens=usage.output,
            cost=_cost(facts, model, start_ns),
            **self._origin_columns(raw.origin),
        )
        return Reading(raw, facts, event)


def label(text: str | None) -> str | None:
    # PostgreSQL's text refuses NUL.
    return text and text[:MAX_LABEL_LENGTH].replace("\0", "\ufffd")


def _origin_columns(sent: bytes) -> dict[str, Any]:
    origin = Origin.parse(sent)
    first = origin.resource.first
    return {
        "service": label(as_name(first("service.name"))),
        "environment": label(as_name(first("deployment.environment.name", "deployment.environment"))),
        "release": label(as_name(first("service.version"))),
        "scope_hash": zlib.crc32(origin.scope_name.encode()) >> 1,
    }


def _times(span: Span, received_ns: int) -> tuple[int, int | None]:
    start, end = span.start_time_unix_nano, span.end_time_unix_nano
    if 0 < start <= _LAST_START_NS:
        return start, end - start if 0 <= end - start <= MAX_DURATION_NS else None
    return end if 0 < end <= _LAST_START_NS else received_ns, None


def _cost(facts: Facts, model: str | None, start_ns: int) -> int | None:
    if facts.cost_usd is not None and 0 <= facts.cost_usd <= MAX_COST_USD:
        return round(facts.cost_usd * NANO)
    if model is None or facts.usage is None:
        return None
    return price_nanodollars(model, label(facts.provider), facts.usage, start_ns)
