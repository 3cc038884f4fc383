"""The step at which a listed conversation opens."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from playhead_server.analysis.search.snippets import Part
from playhead_server.conversations import ids
from playhead_server.conversations.models import Event, Trace

# A second report of a model call has no step of its own on screen.
SLOWEST_FIRST = (
    F("folded_into").asc(nulls_first=True),
    F("duration_ns").desc(nulls_last=True),
    F("start_ns").asc(),
    F("span_id").asc(),
)


class Snippet(NamedTuple):
    event_id: str
    field: str
    parts: list[Part]


@dataclass
class Match:
    conversation_id: UUID
    trace_id: bytes
    span_id: int
    kind: str
    name: str
    start_ns: int
    duration_ns: int | None
    failed: bool
    snippets: list[Snippet] = field(default_factory=list)

    @property
    def event_id(self) -> str:
        return ids.event_id(self.trace_id, self.span_id)

    @property
    def status(self) -> str:
        return "error" if self.failed else "ok"


def events_in(conversation_ids: Sequence[UUID]) -> QuerySet[Event]:
    return Event.objects.filter(trace__in=Trace.objects.filter(conversation_id__in=conversation_ids))


def as_matches(events: QuerySet[Event]) -> list[Match]:
    columns = ("trace__conversation_id", "trace__otlp_id", "span_id", "kind", "name", "start_ns", "duration_ns")
    return [Match(row[0], bytes(row[1]), *row[2:]) for row in events.values_list(*columns, "failed")]


def slowest_matches(conversation_ids: Sequence[UUID], conditions: Q) -> dict[UUID, Match]:
    position = Window(RowNumber(), partition_by=F("trace__conversation_id"), order_by=SLOWEST_FIRST)
    slowest = events_in(conversation_ids).filter(conditions).annotate(position=position).filter(position=1)
    return {match.conversation_id: match for match in as_matches(slowest)}
