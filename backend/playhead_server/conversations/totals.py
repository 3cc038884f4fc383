"""Totals are always worked out afresh, a trace's from its events and a conversation's from its traces."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db.models import BigIntegerField, Count, Max, Min, OuterRef, Q, Subquery, Sum, UUIDField
from django.db.models.functions import Cast

from playhead_server.analysis.sums import known_sum
from playhead_server.conversations.branches.provenance import SERVED, cost_of, settle_provenance
from playhead_server.conversations.counting import NOTHING, Verdict, count
from playhead_server.conversations.models import Conversation, Event, LogEntry, Participation, Trace
from playhead_server.conversations.readings import MAX_DURATION_NS
from playhead_server.conversations.tree import replay_order
from playhead_server.db import bulk
from playhead_server.db.among import among
from playhead_server.dialects.types import Kind

DERIVED_COLUMNS = (*Verdict._fields, "lacks_parent", "lacks_content", "has_content", "was_redacted", "provenance")
REVISED_COLUMNS = (*DERIVED_COLUMNS, "series_id", "tallied", "stated_provenance")
_CALL = Kind.LLM_CALL.value
_derived = attrgetter(*DERIVED_COLUMNS)
# A trace of which only log records have arrived is not yet a turn.
_HAS_EVENTS = Q(event_count__gt=0)
_SUMMED = (
    *("duration_us", "input_tokens", "cached_tokens", "output_tokens", "cost", "hot_weight"),
    *("event_count", "llm_calls", "unpriced_calls", "error_count", "gap_count"),
)


class _FirstEndUser(Subquery):
    def get_group_by_cols(self) -> list[Any]:
        """Django would group by the subquery too, and so run it for each trace rather than each conversation."""
        return []


_AGGREGATES = {
    **{column: Cast(Sum(column), BigIntegerField()) for column in _SUMMED},
    "start_ns": Min("start_ns", filter=_HAS_EVENTS, default=0),
    "end_ns": Max("end_ns"),
    "hot_since": Min("hot_since"),
    "last_received_at": Max("last_received_at"),
    "trace_count": Count("id", filter=_HAS_EVENTS),
    "first_end_user": _FirstEndUser(
        Participation.objects.filter(trace__conversation_id=OuterRef("conversation_id"))
        .order_by("first_named_ns", "end_user_id")
        .values("end_user_id")[:1],
        output_field=UUIDField(),
    ),
}


def settle_trace(trace: Trace, events: Sequence[Event], log_entries: Sequence[LogEntry] = ()) -> list[Event]:
    """Set the trace's totals and its events' derived columns, in memory. Returns the stored events that changed."""
    if not events:
        return []
    before = [(event, _derived(event)) for event in events if not event._state.adding]
    if log_entries:
        worded = {entry.span_id for entry in log_entries if entry.has_content}
        redacted = {entry.span_id for entry in log_entries if entry.was_redacted}
        for event in events:
            event.has_content |= event.span_id in worded
            event.was_redacted |= event.span_id in redacted
    order = replay_order(events)
    verdicts = count(order)
    missing: set[int | None] = {None}
    is_bare = False
    for event, parent_id, _ in order:
        event.usage_counts, event.cost_counts, event.is_call, event.folded_into = verdicts.get(event.span_id, NOTHING)
        # One gap for each missing parent, however many children it has, and one for all the calls without content.
        event.lacks_parent = parent_id is None and event.parent_span_id not in missing
        if event.lacks_parent:
            missing.add(event.parent_span_id)
        event.lacks_content = event.is_call and not (is_bare or event.has_content or event.failed or event.was_trimmed)
        is_bare |= event.lacks_content
    if trace.is_branch:
        settle_provenance(order)
    add_up(trace, events)
    return [event for event, earlier in before if _derived(event) != earlier]


def add_up(trace: Trace, events: Sequence[Event]) -> None:
    counted = [event for event in events if event.usage_counts]
    priced = [(event, cost_of(event)) for event in events if event.cost_counts]
    trace.start_ns = min([event.start_ns for event in events])
    trace.end_ns = max([event.start_ns + (event.duration_ns or 0) for event in events])
    trace.duration_us = min(trace.end_ns - trace.start_ns, MAX_DURATION_NS) // 1000
    trace.input_tokens = known_sum([event.input_tokens for event in counted])
    trace.cached_tokens = known_sum([event.cached_tokens for event in counted])
    trace.output_tokens = known_sum([event.output_tokens for event in counted])
    if trace.is_branch and any(event.is_call and event.provenance in SERVED for event in events):
        # None would mean unknown.
        trace.input_tokens, trace.output_tokens = trace.input_tokens or 0, trace.output_tokens or 0
    trace.cost = known_sum([cost for _, cost in priced])
    calls = errors = gaps = 0
    was_redacted = False
    for event in events:
        calls += event.is_call
        errors += event.failed
        gaps += event.lacks_parent + event.lacks_content + event.was_trimmed + event.was_cut
        was_redacted |= event.was_redacted
    trace.event_count, trace.llm_calls, trace.error_count = len(events), calls, errors
    trace.unpriced_calls = max(calls - sum([event.kind == _CALL and cost is not None for event, cost in priced]), 0)
    trace.gap_count = gaps + was_redacted + trace.is_overfull


def refresh_conversations(project_id: UUID, touched: Mapping[UUID, bytes | None]) -> set[UUID]:
    """Create, update or delete these conversations to match their traces. Returns the deleted ones.

    `touched` has the encrypted external id of each that may be new.
    """
    traces = Trace.objects.filter(among("conversation_id", touched))
    rows = traces.values_list("conversation_id", "is_branch").annotate(
        **{f"all_{name}": total for name, total in _AGGREGATES.items()}
    )
    conversations = [
        bulk.make(
            Conversation,
            id=key,
            project_id=project_id,
            encrypted_external_id=touched[key],
            is_branch=is_branch,
            **dict(zip(_AGGREGATES, totals, strict=True)),
        )
        for key, is_branch, *totals in bulk.fetch(rows)
    ]
    bulk.upsert(conversations, unique=["id"], update=list(_AGGREGATES))
    emptied = touched.keys() - {conversation.id for conversation in conversations}
    Conversation.objects.filter(among("id", emptied)).delete()
    return emptied
