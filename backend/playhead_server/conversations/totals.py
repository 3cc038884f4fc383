"""Totals are always worked out afresh, a trace's from its events and a conversation's from its traces."""

from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from django.db.models import Count, Max, Min, Sum

from playhead_server.conversations.counting import NOTHING, count
from playhead_server.conversations.models import Conversation, Event, Trace
from playhead_server.conversations.readings import MAX_DURATION_NS
from playhead_server.conversations.tree import replay_order
from playhead_server.db import bulk
from playhead_server.dialects.types import Kind

DERIVED_COLUMNS = ("usage_counts", "is_call", "folded_into", "lacks_parent")
_SUMMED = (
    *("duration_us", "input_tokens", "cached_tokens", "output_tokens", "cost", "hot_weight"),
    *("event_count", "llm_calls", "unpriced_calls", "error_count", "gap_count"),
)
_AGGREGATES = {
    **{column: Sum(column) for column in _SUMMED},
    "start_ns": Min("start_ns"),
    "end_ns": Max("end_ns"),
    "hot_since": Min("hot_since"),
    "last_received_at": Max("last_received_at"),
    "trace_count": Count("id"),
}


def settle_trace(trace: Trace, events: Sequence[Event]) -> list[Event]:
    """Set the trace's totals and its events' derived columns, in memory. Returns the events that changed."""
    order = replay_order(events)
    verdicts = count(order)
    missing: set[int | None] = {None}
    changed = []
    for event, parent_id, _ in order:
        # One gap for each missing parent, however many children it has.
        lacks_parent = parent_id is None and event.parent_span_id not in missing
        if lacks_parent:
            missing.add(event.parent_span_id)
        derived = (*verdicts.get(event.span_id, NOTHING), lacks_parent)
        if derived != (event.usage_counts, event.is_call, event.folded_into, event.lacks_parent):
            event.usage_counts, event.is_call, event.folded_into, event.lacks_parent = derived
            changed.append(event)
    _add_up(trace, events)
    return changed


def _add_up(trace: Trace, events: Sequence[Event]) -> None:
    counted = [event for event in events if event.usage_counts]
    trace.start_ns = min(event.start_ns for event in events)
    trace.end_ns = max(event.start_ns + (event.duration_ns or 0) for event in events)
    trace.duration_us = min(trace.end_ns - trace.start_ns, MAX_DURATION_NS) // 1000
    trace.input_tokens = _known_sum(event.input_tokens for event in counted)
    trace.cached_tokens = _known_sum(event.cached_tokens for event in counted)
    trace.output_tokens = _known_sum(event.output_tokens for event in counted)
    trace.cost = _known_sum(event.cost for event in counted)
    trace.event_count = len(events)
    trace.llm_calls = sum(event.is_call for event in events)
    priced_calls = sum(event.kind == Kind.LLM_CALL and event.cost is not None for event in counted)
    trace.unpriced_calls = max(trace.llm_calls - priced_calls, 0)
    trace.error_count = sum(event.failed for event in events)
    trace.gap_count = sum(event.lacks_parent + event.was_trimmed for event in events)


def _known_sum(values: Iterable[int | None]) -> int | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def refresh_conversations(project_id: UUID, touched: Mapping[UUID, bytes | None]) -> set[UUID]:
    """Create, update or delete these conversations to match their traces. Returns the deleted ones.

    `touched` has the encrypted external id of each that may be new.
    """
    traces = Trace.objects.filter(conversation_id__in=touched)
    rows = traces.values_list("conversation_id").annotate(*_AGGREGATES.values())
    conversations = [
        bulk.make(
            Conversation,
            id=key,
            project_id=project_id,
            encrypted_external_id=touched[key],
            **dict(zip(_AGGREGATES, totals, strict=True)),
        )
        for key, *totals in rows
    ]
    bulk.upsert(conversations, unique=["id"], update=list(_AGGREGATES))
    emptied = touched.keys() - {conversation.id for conversation in conversations}
    Conversation.objects.filter(id__in=emptied).delete()
    return emptied
