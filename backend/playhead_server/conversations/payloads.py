"""An event as the API shows it. Its payload is interpreted afresh from the original span each time.

These build plain dictionaries, which `serializers.py` describes: a serializer takes ten times as long, and a
replay asks for ten thousand events at once.
"""

from typing import Any

from playhead_server.api.fields import iso_time
from playhead_server.conversations import ids
from playhead_server.conversations.branches.provenance import cost_of, provenance_of
from playhead_server.conversations.losses import describe_loss
from playhead_server.conversations.originals import Originals
from playhead_server.conversations.timeline import Step
from playhead_server.dialects.interpret import read_failure
from playhead_server.dialects.prices import NANO
from playhead_server.dialects.view import Occurrence


def event_fields(step: Step) -> dict[str, Any]:
    event = step.event
    trace_id, span_id = step.trace.otlp_id.hex(), ids.span_bytes(event.span_id).hex()
    return {
        "id": trace_id + span_id,
        "parent_id": step.id_of(step.parent_span_id),
        "trace_id": trace_id,
        "span_id": span_id,
        "kind": event.kind,
        "name": event.name,
        "status": "error" if event.failed else "ok",
        "start_time": iso_time(event.start_ns),
        "duration_ms": _scaled(event.duration_ns, 10**6),
        "time_to_first_token_ms": _scaled(event.first_token_ns, 10**6),
        "provenance": provenance_of(event),
        "model": event.model,
        "tool_name": event.tool_name,
        "service": event.service,
        "input_tokens": event.input_tokens,
        "cached_tokens": event.cached_tokens,
        "cache_write_tokens": event.cache_write_tokens,
        "output_tokens": event.output_tokens,
        "cost_usd": _scaled(cost_of(event), NANO),
        "usage_counts": event.usage_counts,
        "cost_counts": event.cost_counts,
        "cost_is_reported": event.cost_is_reported,
        "folded_into": step.id_of(event.folded_into),
    }


def event_detail(step: Step, originals: Originals) -> dict[str, Any]:
    view = originals.view(step)
    content, failure = originals.content(view), read_failure(view)
    loss = originals.loss(step)
    return event_fields(step) | {
        "payload_loss": describe_loss(loss),
        "input": content.input,
        "output": content.output,
        "input_messages": content.input_messages,
        "output_messages": content.output_messages,
        "tool_name": step.event.tool_name if loss else content.tool_name,
        "documents": content.documents,
        "error": failure and {"type": failure.type, "message": failure.message, "stacktrace": failure.stacktrace},
        "attributes": dict(view.attributes),
        "resource": dict(view.origin.resource),
        "scope": f"{view.origin.scope_name} {view.origin.scope_version}".strip() or None,
        "span_events": [_shown(event) for event in view.span_events()],
        "log_records": [_shown(log) | {"body": log.body} for log in view.log_records()],
    }


def _scaled(small_units: int | None, per_unit: int) -> float | None:
    return None if small_units is None else small_units / per_unit


def _shown(occurrence: Occurrence) -> dict[str, Any]:
    return {"name": occurrence.name, "time": iso_time(occurrence.time_ns), "attributes": dict(occurrence.attributes)}
