"""What the index takes from one span or log record. Odd values are cleaned here; the original keeps them."""

import struct
import zlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from msgspec import Struct
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.analysis.redaction.rules import LOG_DIGEST, MARKER
from playhead_server.conversations import ids
from playhead_server.conversations.branches.provenance import stated_provenance
from playhead_server.conversations.ids import span_bytes, span_number
from playhead_server.conversations.models import Event, LogEntry
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.dialects.coerce import as_name
from playhead_server.dialects.conventions.genai_events import carries_words
from playhead_server.dialects.facts import read_facts
from playhead_server.dialects.identity import NOBODY, Identity, OwnKeys, read_branch, read_identity
from playhead_server.dialects.prices import NANO, OwnPrice, price_nanodollars
from playhead_server.dialects.registry import MAPPER_VERSION
from playhead_server.dialects.view import Occurrence, SpanView
from playhead_server.otlp.spans import RawLog, RawSpan, Record
from playhead_server.otlp.values import Attributes, Origin
from playhead_server.tenancy.models import Project

MAX_LABEL_LENGTH = 200
MAX_DURATION_NS = 366 * 86_400 * NANO
MAX_COST_USD = 100_000
_LAST_START_NS = 2**63 - 1 - MAX_DURATION_NS
_RANK = struct.Struct(">BQ8s")


class Reading(Struct, frozen=True):
    """Of a span, with its event, or of a log record, with its entry."""

    raw: Record
    row: Event | LogEntry
    identity: Identity
    time_ns: int
    branch: str | None

    def rank(self, priority: int, *, latest_first: bool = False) -> bytes:
        """Orders a trace's records by `priority` and then by time, with no ties."""
        own_id = span_bytes(self.row.digest) if type(self.row) is LogEntry else self.raw.span_id
        return _RANK.pack(priority, 2**63 - self.time_ns if latest_first else self.time_ns, own_id)


class _Source(NamedTuple):
    """What the records of one resource and scope have in common."""

    origin: Origin
    identity: Identity
    branch: str | None
    new_event: Callable[[dict[str, Any]], Event]

    def reading(self, raw: Record, row: Event | LogEntry, named: Identity, time_ns: int, own: Attributes) -> Reading:
        identity = named if self.identity == NOBODY else named.or_else(self.identity)
        # The resource's branch comes first, since that is where what is sent with a run token is marked.
        return Reading(raw, row, identity, time_ns, self.branch or read_branch(own))


class Reader:
    """Reads records by one project's settings, without parsing the same origin for each."""

    def __init__(self, project: Project, keyring: Keyring) -> None:
        self.project_id, self.keyring = project.id, keyring
        self._own_keys = OwnKeys(tuple(project.conversation_attributes), tuple(project.user_attributes))
        self._own_prices = tuple(OwnPrice(**price) for price in project.prices)
        self._source = cache(self._read_source)
        # Conversations and end users come up in trace after trace.
        self.conversation_key = cache(partial(ids.conversation_key, keyring, project.id))
        self.branch_key = cache(partial(ids.branch_key, keyring, project.id))
        self.end_user_key = cache(partial(ids.end_user_key, keyring))

    def view(self, raw: RawSpan) -> SpanView:
        return SpanView.parse(raw.body, self._source(raw.origin).origin)

    def read_span(self, raw: RawSpan, view: SpanView, received_ns: int) -> Reading:
        span, facts, source = view.span, read_facts(view, self._own_keys), self._source(raw.origin)
        start_ns, duration_ns = _times(span, received_ns)
        event = source.new_event(
            {
                "span_id": span_number(raw.span_id),
                "parent_span_id": span_number(span.parent_span_id) or None,
                "start_ns": start_ns,
                "duration_ns": duration_ns,
                "kind": str(facts.kind),
                "name": label(span.name) or "",
                "failed": facts.failed,
                "model": facts.model and label(facts.model),
                "tool_name": facts.tool_name and label(facts.tool_name),
                "has_content": facts.has_content,
                "was_trimmed": bool(span.dropped_attributes_count or span.dropped_events_count),
                "was_cut": facts.is_cut,
                "was_redacted": MARKER in view.attributes.names,
                "stated_provenance": stated_provenance(view.attributes),
            }
        )
        if facts.seconds_to_first_token is not None:
            event.first_token_ns = _within(facts.seconds_to_first_token, MAX_DURATION_NS)
        if facts.cost_usd is not None:
            event.cost = _within(facts.cost_usd, MAX_COST_USD * NANO)
            event.cost_is_reported = event.cost is not None
        if (usage := facts.usage) is not None:
            event.input_tokens, event.output_tokens, event.cached_tokens, event.cache_write_tokens = usage
            if event.cost is None and event.model is not None:
                event.cost = price_nanodollars(event.model, label(facts.provider), usage, start_ns, self._own_prices)
        return source.reading(raw, event, facts.identity, start_ns, view.attributes)

    def read_log(self, raw: RawLog, log: Occurrence, received_ns: int) -> Reading:
        # A redacted record is known by what was sent, so that it is recognised when sent again under other rules.
        as_sent = log.attributes.first(LOG_DIGEST)
        digest = as_sent if type(as_sent) is int else log_digest(self.keyring, raw)
        marks = {"has_content": carries_words(log), "was_redacted": MARKER in log.attributes}
        entry = bulk.make(LogEntry, digest=digest, span_id=span_number(raw.span_id), **marks)
        time_ns = log.time_ns if 0 < log.time_ns <= _LAST_START_NS else received_ns
        identity = read_identity(log.attributes, self._own_keys)
        return self._source(raw.origin).reading(raw, entry, identity, time_ns, log.attributes)

    def _read_source(self, sent: bytes) -> _Source:
        origin = Origin.parse(sent)
        first = origin.resource.first
        new_event = bulk.maker(
            Event,
            project_id=self.project_id,
            mapper_version=MAPPER_VERSION,
            service=label(as_name(first("service.name"))),
            environment=label(as_name(first("deployment.environment.name", "deployment.environment"))),
            release=label(as_name(first("service.version"))),
            scope_hash=zlib.crc32(origin.scope_name.encode()) >> 1,
        )
        return _Source(origin, read_identity(origin.resource, self._own_keys), read_branch(origin.resource), new_event)


def log_digest(keyring: Keyring, raw: RawLog) -> int:
    return span_number(keyring.digest("log record", raw.identity)[:8])


def label(text: str | None) -> str | None:
    # PostgreSQL's text refuses NUL.
    return text and text[:MAX_LABEL_LENGTH].replace("\0", "\ufffd")


def _times(span: Span, received_ns: int) -> tuple[int, int | None]:
    start, end = span.start_time_unix_nano, span.end_time_unix_nano
    if 0 < start <= _LAST_START_NS:
        return start, end - start if 0 <= end - start <= MAX_DURATION_NS else None
    return end if 0 < end <= _LAST_START_NS else received_ns, None


def _within(units: float, most_nanos: int) -> int | None:
    """Dollars or seconds in billionths, unless they are absurd."""
    return round(units * NANO) if 0 <= units * NANO <= most_nanos else None
