"""Decide which chunks go into which segment, without reading any of them."""

from dataclasses import dataclass, field
from datetime import date, datetime
from uuid import UUID

from django.db.models import OuterRef, Subquery, UUIDField

from playhead_server.conversations.models import Trace
from playhead_server.db.among import among
from playhead_server.storage.models import Chunk, SegmentPart
from playhead_server.storage.segments import ABSORBABLE, SEGMENT_BYTES

# What one transaction takes on.
_MOST_BYTES = 2 * SEGMENT_BYTES
_MOST_CHUNKS = 4000


@dataclass
class Plan:
    """One segment to be made."""

    conversation_id: UUID
    day: date
    received_at: datetime
    """Of its newest turn."""
    absorbed_id: UUID | None = None
    weight: int = 0
    chunk_ids: list[UUID] = field(default_factory=list)


def plan_segments(conversation_ids: list[UUID]) -> list[Plan]:
    traces = Trace.objects.filter(conversation_id__in=conversation_ids)
    hot = traces.filter(hot_since__isnull=False).order_by("conversation_id", "received_at", "start_ns")
    homes = {
        key: (conversation_id, received_at)
        for key, conversation_id, received_at in hot.values_list("key", "conversation_id", "received_at")[:_MOST_CHUNKS]
    }
    position = {key: number for number, key in enumerate(homes)}
    chunks = Chunk.objects.filter(among("trace_key", homes)).values_list("trace_key", "received_at", "weight", "id")
    in_order = sorted(chunks, key=lambda chunk: (position[chunk[0]], chunk[1]))[:_MOST_CHUNKS]

    last_segments = _last_segments(conversation_ids)
    plans: list[Plan] = []
    total = 0
    for key, _, weight, chunk_id in in_order:
        conversation_id, received_at = homes[key]
        home = conversation_id, received_at.date()
        if not plans or (plans[-1].conversation_id, plans[-1].day) != home or plans[-1].weight + weight > SEGMENT_BYTES:
            if total >= _MOST_BYTES:
                break
            plans.append(Plan(*home, received_at))
            # Compressed with the day's earlier turns, whose text they repeat, new turns take far less room.
            absorbed_id, absorbed_weight = last_segments.pop(home, (None, 0))
            if absorbed_weight + weight <= SEGMENT_BYTES:
                plans[-1].absorbed_id, plans[-1].weight = absorbed_id, absorbed_weight
                total += absorbed_weight
        plans[-1].received_at = received_at
        plans[-1].chunk_ids.append(chunk_id)
        plans[-1].weight += weight
        total += weight
    return plans


def _last_segments(conversation_ids: list[UUID]) -> dict[tuple[UUID, date], tuple[UUID, int]]:
    """The id and weight of each conversation's latest segment for each day."""
    home = Trace.objects.filter(key=OuterRef("trace_key")).values("conversation_id")
    parts = (
        SegmentPart.objects.filter(
            trace_key__in=Trace.objects.filter(conversation_id__in=conversation_ids).values("key"),
            **{f"segment__{column}": value for column, value in ABSORBABLE.items()},
        )
        .annotate(conversation_id=Subquery(home, output_field=UUIDField()))
        .order_by("segment__sealed_at")
        .values_list("conversation_id", "segment__day", "segment_id", "segment__weight")
    )
    # A trace that moved after sealing leaves a segment shared by two conversations. Only one may absorb it.
    owned = {segment_id: (owner, day, weight) for owner, day, segment_id, weight in parts}
    return {(owner, day): (segment_id, weight) for segment_id, (owner, day, weight) in owned.items()}
