"""What the ids of a request lead to."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, QuerySet, Sum

from playhead_server.conversations import ids
from playhead_server.conversations.keeps.models import Keep
from playhead_server.conversations.models import Conversation, EndUser, FormerConversation, Participation, Trace
from playhead_server.ingest.models import Batch
from playhead_server.removal.burial import is_held
from playhead_server.removal.models import Buried
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project


@dataclass(frozen=True)
class Targets:
    tenant_id: UUID
    kind: Buried
    projects: Mapping[UUID, UUID | None]
    """By each key to bury, the project that it is in."""
    asked: int
    unmatched: list[str]

    @property
    def conversations(self) -> QuerySet[Conversation]:
        keys: Any = list(self.projects)
        if self.kind is Buried.END_USER:
            keys = Participation.objects.filter(end_user_id__in=keys).values("trace__conversation_id")
        return Conversation.objects.filter(id__in=keys)


def end_users(tenant_id: UUID, user_ids: Collection[str]) -> Targets:
    """One that matches nothing is buried all the same: its spans may be in the inbox, in quarantine or in a backup."""
    keyring = keyring_of(tenant_id)
    named = {ids.end_user_key(keyring, user_id): user_id for user_id in user_ids}
    known = set(EndUser.objects.filter(id__in=named).values_list("id", flat=True))
    unmatched = [user_id for key, user_id in named.items() if key not in known]
    return Targets(tenant_id, Buried.END_USER, dict.fromkeys(named), len(named), unmatched)


def senders_conversations(project: Project, external_ids: Collection[str]) -> Targets:
    keyring = keyring_of(project.tenant_id)
    named = {ids.conversation_key(keyring, project.id, external_id): external_id for external_id in external_ids}
    known = set(Conversation.objects.filter(id__in=named).values_list("id", flat=True))
    unmatched = [external_id for key, external_id in named.items() if key not in known]
    return Targets(project.tenant_id, Buried.CONVERSATION, dict.fromkeys(named, project.id), len(named), unmatched)


def conversations(tenant_id: UUID, conversation_ids: Collection[str]) -> Targets:
    """An id that a conversation used to have leads to where its trace is now. Another tenant's leads nowhere."""
    given = {text: _uuid(text) for text in conversation_ids}
    keys, own = set(filter(None, given.values())), Project.objects.filter(tenant_id=tenant_id)
    former = FormerConversation.objects.filter(id__in=keys, trace__project__in=own)
    rows = [
        *former.values_list("id", "trace__conversation_id", "trace__project_id"),
        *Trace.objects.filter(key__in=keys, project__in=own).values_list("key", "conversation_id", "project_id"),
        *Conversation.objects.filter(id__in=keys, project__in=own).values_list("id", "id", "project_id"),
    ]
    found = {key: (conversation_id, project_id) for key, conversation_id, project_id in rows}
    unmatched = [text for text, key in given.items() if key not in found]
    return Targets(tenant_id, Buried.CONVERSATION, dict(found.values()), len(given), unmatched)


def preview(targets: Targets) -> dict[str, Any]:
    going = targets.conversations.filter(~is_held("id"))
    by_project = Counter(dict(going.values_list("project_id").annotate(Count("id"))))
    names = dict(Project.objects.filter(id__in=by_project).values_list("id", "name"))
    others = Participation.objects.filter(trace__conversation_id__in=going.values("id"))
    return going.aggregate(turns=Sum("trace_count", default=0), events=Sum("event_count", default=0)) | {
        "conversations": by_project.total(),
        "pinned": going.filter(Exists(Keep.objects.filter(conversation_id=OuterRef("id")))).count(),
        "other_end_users": others.exclude(end_user_id__in=targets.projects).values("end_user_id").distinct().count(),
        "projects": [{"id": key, "name": names[key], "conversations": n} for key, n in by_project.most_common()],
        "held": targets.conversations.filter(is_held("id")).order_by("id").values("id", "project_id"),
        "unmatched": targets.unmatched,
        "pending_batches": Batch.objects.filter(tenant_id=targets.tenant_id).count(),
    }


def _uuid(text: str) -> UUID | None:
    with suppress(ValueError):
        return UUID(text.strip())
    return None
