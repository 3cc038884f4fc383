"""Find a project's conversations, the latest active first."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from playhead_server.conversations import ids
from playhead_server.conversations.annotations.bodies import name_hash
from playhead_server.conversations.annotations.models import Annotation, AnnotationKind
from playhead_server.conversations.models import Conversation, Event, Participation, Trace
from playhead_server.conversations.readings import label
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

CONTENT_FILTERS = ("external_id", "user_id", "tag", "score")
SCORE_BOUNDS = {"min_score": "value__gte", "max_score": "value__lte"}
Position = tuple[int, UUID]


def find_conversations(project: Project, filters: Mapping[str, Any], after: Position | None) -> QuerySet[Conversation]:
    keyring = keyring_of(project.tenant_id)
    found = Conversation.objects.filter(project=project, event_count__gt=0)
    if "external_id" in filters:
        found = found.filter(id=ids.conversation_key(keyring, project.id, filters["external_id"]))
    if "user_id" in filters:
        took_part = Participation.objects.filter(end_user_id=ids.end_user_key(keyring, filters["user_id"]))
        found = found.filter(id__in=took_part.values("trace__conversation_id"))
    if "trace_id" in filters:
        key = ids.trace_key(keyring, project.id, bytes.fromhex(filters["trace_id"]))
        found = found.filter(id__in=Trace.objects.filter(key=key).values("conversation_id"))
    if "tag" in filters:
        tags = Annotation.objects.filter(name_hash=name_hash(keyring, project.id, AnnotationKind.TAG, filters["tag"]))
        found = found.filter(id__in=tags.values("conversation_id"))
    if "score" in filters:
        scores = Annotation.objects.filter(
            name_hash=name_hash(keyring, project.id, AnnotationKind.SCORE, filters["score"]),
            **{lookup: filters[name] for name, lookup in SCORE_BOUNDS.items() if name in filters},
        )
        found = found.filter(id__in=scores.values("conversation_id"))
    if conditions := _event_conditions(filters):
        found = found.filter(
            id__in=Event.objects.filter(project=project, **conditions).values("trace__conversation_id")
        )
    if "from" in filters:
        # Implied by the event's condition, but it lets the list's own index stop early.
        found = found.filter(end_ns__gte=filters["from"])
    if after is not None:
        found = found.filter(Q(end_ns__lt=after[0]) | Q(id__lt=after[1]), end_ns__lte=after[0])
    return found.order_by("-end_ns", "-id")


def _event_conditions(filters: Mapping[str, Any]) -> dict[str, Any]:
    """One event must meet all of these."""
    conditions = {
        "start_ns__gte": filters.get("from"),
        "start_ns__lt": filters.get("to"),
        "kind": filters.get("kind"),
        "name": label(filters.get("name")),
        "failed": filters["status"] == "error" if "status" in filters else None,
        "duration_ns__gte": round(filters["min_duration_ms"] * 10**6) if "min_duration_ms" in filters else None,
    }
    return {lookup: value for lookup, value in conditions.items() if value is not None}
