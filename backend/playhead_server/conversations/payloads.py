"""An event's payload, interpreted afresh from the original span each time that it is read."""

from typing import Any

from playhead_server.conversations import ids
from playhead_server.conversations.timeline import Step
from playhead_server.crypto.keyring import Keyring
from playhead_server.dialects.interpret import read_content, read_failure
from playhead_server.dialects.view import Occurrence, SpanView
from playhead_server.otlp.values import Origin
from playhead_server.storage.reading import read_span


def read_payload(keyring: Keyring, step: Step) -> dict[str, Any]:
    raw, logs = read_span(keyring, step.trace.key, bytes(step.trace.otlp_id), ids.span_bytes(step.event.span_id))
    view = SpanView.parse(raw.body, Origin.parse(raw.origin), logs)
    content = read_content(view)
    return {
        "input": content.input,
        "output": content.output,
        "input_messages": content.input_messages,
        "output_messages": content.output_messages,
        "tool_name": content.tool_name,
        "documents": content.documents,
        "error": read_failure(view),
        "attributes": dict(view.attributes),
        "resource": dict(view.origin.resource),
        "scope": f"{view.origin.scope_name} {view.origin.scope_version}".strip() or None,
        "span_events": [_shown(event) for event in view.span_events()],
        "log_records": [_shown(log) for log in view.log_records()],
    }


def _shown(occurrence: Occurrence) -> dict[str, Any]:
    return {
        "name": occurrence.name,
        "time": occurrence.time_ns,
        "attributes": dict(occurrence.attributes),
        "body": occurrence.body,
    }
