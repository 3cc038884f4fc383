"""What is missing from a recording, and how to mend the sender."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q, Window
from django.db.models.functions import RowNumber

from playhead_server.conversations import ids
from playhead_server.conversations.models import Conversation, Event

MAX_GAP_EVENTS = 100

_MISSING_PARENT = (
    "This step's parent has not arrived. A parent is sent when it ends, so the turn may still be running. If it is "
    "over, check that the process that owns the parent exports here too, and flushes before it exits."
)
_DROPPED_ATTRIBUTES = (
    "The sender dropped some of this step's attributes or events, so its messages or usage may be incomplete. "
    "Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT there."
)


class Gap(NamedTuple):
    code: str
    event_id: str
    message: str


def gaps_of(conversations: Sequence[Conversation]) -> dict[UUID, list[Gap]]:
    incomplete = [conversation.id for conversation in conversations if conversation.gap_count]
    position = Window(RowNumber(), partition_by=F("trace__conversation_id"), order_by=["start_ns", "span_id"])
    events = (
        Event.objects.filter(Q(lacks_parent=True) | Q(was_trimmed=True), trace__conversation_id__in=incomplete)
        .annotate(position=position)
        .filter(position__lte=MAX_GAP_EVENTS)
        .order_by("position")
        .values_list("trace__conversation_id", "trace__otlp_id", "span_id", "lacks_parent", "was_trimmed")
    )
    gaps = defaultdict(list)
    for conversation_id, trace_id, span_id, lacks_parent, was_trimmed in events:
        if lacks_parent:
            gaps[conversation_id].append(Gap("missing_parent", ids.event_id(trace_id, span_id), _MISSING_PARENT))
        if was_trimmed:
            gaps[conversation_id].append(
                Gap("dropped_attributes", ids.event_id(trace_id, span_id), _DROPPED_ATTRIBUTES)
            )
    return gaps
