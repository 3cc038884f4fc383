"""A conversation's events in replay order: turn by turn, and by time within a turn."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from playhead_server.api.problems import Unprocessable
from playhead_server.conversations import ids
from playhead_server.conversations.models import Conversation, Event, Trace
from playhead_server.conversations.tree import replay_order
from playhead_server.db import bulk
from playhead_server.dialects.types import Kind

MAX_EVENTS_READ_WHOLE = 250_000


class TooLongToRead(Unprocessable):
    pass


@dataclass(frozen=True)
class Step:
    trace: Trace
    event: Event
    parent_span_id: int | None
    """None unless the parent is in the recording."""

    @property
    def id(self) -> str:
        return ids.event_id(self.trace.otlp_id, self.event.span_id)

    @property
    def may_open_a_turn(self) -> bool:
        return self.event.kind == Kind.AGENT_RUN or (self.event.kind == Kind.SPAN and self.parent_span_id is None)

    def id_of(self, span_id: int | None) -> str | None:
        return None if span_id is None else ids.event_id(self.trace.otlp_id, span_id)


def turns_of(conversation: Conversation) -> QuerySet[Trace]:
    return conversation.traces.filter(event_count__gt=0).order_by("start_ns", "otlp_id")


def steps_of(conversation: Conversation) -> list[Step]:
    """All of them, in memory. A conversation may grow for ever, so a vast one is refused here rather than at ingest."""
    if conversation.event_count > MAX_EVENTS_READ_WHOLE:
        raise TooLongToRead(
            f"The conversation has {conversation.event_count:,} events, and at most {MAX_EVENTS_READ_WHOLE:,} are read "
            "at once. Its events and chat can be read a page at a time, and its originals exported as otlp."
        )
    return page_of_steps(conversation, 0, sys.maxsize)


def page_of_steps(conversation: Conversation, start: int, most: int) -> list[Step]:
    """Up to `most` steps from position `start`. Only the turns that hold them are read."""
    traces: list[Trace] = []
    position = 0
    for trace in turns_of(conversation).only("conversation_id", "key", "otlp_id", "event_count", "payload_loss"):
        if not traces and trace.event_count <= start:
            start -= trace.event_count
        elif position < start + most:
            traces.append(trace)
            position += trace.event_count
    return steps_in(traces)[start : start + most]


def steps_in(traces: Sequence[Trace]) -> list[Step]:
    events = defaultdict(list)
    for event in bulk.load(Event.objects.filter(trace_id__in=[trace.id for trace in traces])):
        events[event.trace_id].append(event)
    return [Step(trace, event, parent_id) for trace in traces for event, parent_id, _ in replay_order(events[trace.id])]


def find_step(conversation: Conversation, trace_key: UUID, span_id: int) -> Step | None:
    trace = conversation.traces.filter(key=trace_key).first()
    if trace is None or (event := Event.objects.filter(trace=trace, span_id=span_id).first()) is None:
        return None
    # The flag marks the step at which a loop of parents is cut, too.
    has_parent = (
        not event.lacks_parent and Event.objects.filter(trace=trace, span_id=event.parent_span_id or 0).exists()
    )
    return Step(trace, event, event.parent_span_id if has_parent else None)
