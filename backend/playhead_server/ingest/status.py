"""The answer to "why don't I see my trace?"."""

from typing import Any

from django.db.models import Count, Max, Min, Sum

from playhead_server.ingest.models import Batch, Quarantined
from playhead_server.ingest.refusals import UNKNOWN_PROJECT, recent_refusals
from playhead_server.tenancy.models import Project

_MOST_REASONS = 100


def ingest_status(project: Project) -> dict[str, Any]:
    backlog = Batch.objects.filter(project=project).aggregate(
        batches=Count("id"),
        spans=Sum("span_count", default=0),
        bytes=Sum("stored_bytes", default=0),
        oldest_at=Min("received_at"),
        newest_at=Max("received_at"),
    )
    quarantine = (
        Quarantined.objects.filter(project=project)
        .values("reason")
        .annotate(spans=Sum("span_count"), first_received_at=Min("received_at"), last_received_at=Max("received_at"))
    )
    return {
        "last_received_at": max(filter(None, [project.last_received_at, backlog["newest_at"]]), default=None),
        "backlog": backlog,
        "refusals": recent_refusals(project.id),
        "unknown_sender_at": next((refusal["last_at"] for refusal in recent_refusals(UNKNOWN_PROJECT)), None),
        # Such a conversation has no end, which lets the list's index find it.
        "logs_only": project.conversations.filter(end_ns=0).count(),
        "quarantine": quarantine.order_by("-spans")[:_MOST_REASONS],
    }
