"""A conversation's originals, as one OTLP request."""

from rest_framework.exceptions import APIException

from playhead_server.conversations.losses import count_losses, loss_message
from playhead_server.conversations.models import Conversation
from playhead_server.otlp.protobuf import write_protobuf
from playhead_server.otlp.spans import RawLog
from playhead_server.storage.reading import read_traces
from playhead_server.tenancy.keyrings import keyring_of


class NoOriginals(APIException):
    status_code = 410


def export_originals(conversation: Conversation, *, logs: bool) -> bytes:
    """OTLP has no place to say why it is empty, so an export of which nothing is left is refused."""
    body = export_otlp(conversation, logs=logs)
    losses = count_losses([conversation.id])[conversation.id]
    if not body and losses and sum(losses.values()) >= conversation.trace_count:
        raise NoOriginals(f"{loss_message(max(losses), 'this conversation')} Export those as JSON or as a bundle.")
    return body


def export_otlp(conversation: Conversation, *, logs: bool) -> bytes:
    traces = conversation.traces.order_by("start_ns", "otlp_id")
    trace_ids = {key: bytes(otlp_id) for key, otlp_id in traces.values_list("key", "otlp_id")}
    records = read_traces(keyring_of(conversation.project.tenant_id), trace_ids)
    turn_of = {trace_id: number for number, trace_id in enumerate(trace_ids.values())}
    if logs:
        # In the order of their requests, which is all that separates records with the same time.
        found = [record for record in records if isinstance(record, RawLog)]
        return write_protobuf(sorted(found, key=lambda log: (turn_of[log.trace_id], log.position, log.identity)))
    spans = [record for record in records if not isinstance(record, RawLog)]
    return write_protobuf(sorted(spans, key=lambda span: (turn_of[span.trace_id], span.span_id)))
