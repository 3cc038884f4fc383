"""Bound a trace. Whatever adds to one reads all the rows that it has, while its tenant's other indexing waits."""

from collections.abc import Sequence

from django.db.models import Count

from playhead_server.conversations.models import Event, LogEntry, Trace
from playhead_server.conversations.readings import Reading
from playhead_server.otlp.spans import Record

MAX_SPANS_A_TRACE = 100_000
# Some senders log the whole history again with each model call.
MAX_LOGS_A_TRACE = 500_000
# A root ends last, and is often the only span that names the conversation and the end user.
SPARE_ROOTS = 100


def count_logs(trace_ids: Sequence[int]) -> dict[int, int]:
    if not trace_ids:
        return {}
    return dict(LogEntry.objects.filter(trace_id__in=trace_ids).values_list("trace_id").annotate(logs=Count("digest")))


def divide_at_capacity(
    trace: Trace, log_count: int, readings: Sequence[Reading]
) -> tuple[list[Record], list[Record]] | None:
    """The new records that fit and those that do not, or None if the trace is nowhere near full."""
    if trace.event_count + len(readings) <= MAX_SPANS_A_TRACE and log_count + len(readings) <= MAX_LOGS_A_TRACE:
        return None
    spans = [(one.raw, one.row) for one in readings if isinstance(one.row, Event)]
    logs = [(one.raw, one.row) for one in readings if isinstance(one.row, LogEntry)]
    span_count = trace.event_count
    events = Event.objects.filter(trace_id=trace.id, span_id__in=[row.span_id for _, row in spans])
    entries = LogEntry.objects.filter(trace_id=trace.id, digest__in=[row.digest for _, row in logs])
    span_ids, digests = set(events.values_list("span_id", flat=True)), set(entries.values_list("digest", flat=True))
    fitting: list[Record] = []
    excess: list[Record] = []
    for raw, event in spans:
        if event.span_id not in span_ids:
            fits = span_count < MAX_SPANS_A_TRACE + (SPARE_ROOTS if event.parent_span_id is None else 0)
            (fitting if fits else excess).append(raw)
            span_count += fits
    new_logs, room = [raw for raw, entry in logs if entry.digest not in digests], max(MAX_LOGS_A_TRACE - log_count, 0)
    return fitting + new_logs[:room], excess + new_logs[room:]


def describe_capacity() -> str:
    return f"{MAX_SPANS_A_TRACE:,} spans or {MAX_LOGS_A_TRACE:,} log records"
