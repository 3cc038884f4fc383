"""What the ids of a request lead to."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from playhead_server.conversations import ids
from playhead_server.conversations.branches.descent import branches_from
from playhead_server.conversations.models import (
    Branch,
    Conversation,
    Descent,
    EndUser,
    FormerConversation,
    Participation,
    Trace,
)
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

    @cached_property
    def branch_ids(self) -> set[UUID]:
        """Of the branches that descend from them, whether or not these have run."""
        keys = list(self.projects)
        taken_part_in = branches_from(_taken_part_in(keys)) if self.kind is Buried.END_USER else ()
        return {*branches_from(keys), *taken_part_in}

    @property
    def conversations(self) -> QuerySet[Conversation]:
        if self.kind is not Buried.END_USER:
            return Conversation.objects.filter(id__in={*self.projects, *self.branch_ids})
        branches = Conversation.objects.filter(id__in=self.branch_ids).values("id")
        return Conversation.objects.filter(id__in=_taken_part_in(list(self.projects)).union(branches))


def targets_of(tenant_id: UUID, subject: Mapping[str, Any]) -> Targets:
    """Of a subject that `SubjectSerializer` has passed."""
    if "conversation_ids" in subject:
        return conversations(tenant_id, subject["conversation_ids"])
    if "external_ids" not in subject:
        return end_users(tenant_id, subject.get("user_ids") or [subject["user_id"]])
    project = get_object_or_404(Project, id=subject["project_id"], tenant_id=tenant_id, is_deleted=False)
    return senders_conversations(project, subject["external_ids"])


def _taken_part_in(end_user_keys: list[UUID]) -> QuerySet[Any, Any]:
    return Participation.objects.filter(end_user_id__in=end_user_keys).values("trace__conversation_id")


def end_users(tenant_id: UUID, user_ids: Collection[str]) -> Targets:
    """One that matches nothing is buried all the same: its spans may be in the inbox, in quarantine or in a backup."""
    keyring = keyring_of(tenant_id)
    named = {ids.end_user_key(keyring, user_id): user_id for user_id in user_ids}
    known = {*EndUser.objects.filter(id__in=named).values_list("id", flat=True), *_with_branches(named)}
    unmatched = [user_id for key, user_id in named.items() if key not in known]
    return Targets(tenant_id, Buried.END_USER, dict.fromkeys(named), len(named), unmatched)


def senders_conversations(project: Project, external_ids: Collection[str]) -> Targets:
    keyring = keyring_of(project.tenant_id)
    named = {ids.conversation_key(keyring, project.id, external_id): external_id for external_id in external_ids}
    as_branches = {ids.branch_key(keyring, project.id, external_id): external_id for external_id in external_ids}
    either = named | as_branches
    known = {*Conversation.objects.filter(id__in=either).values_list("id", flat=True), *_with_branches(named)}
    matched = {either[key] for key in known}
    unmatched = [external_id for external_id in named.values() if external_id not in matched]
    keys = [*named, *(key for key, name in as_branches.items() if key in known or name.startswith(ids.BRANCH_PREFIX))]
    return Targets(project.tenant_id, Buried.CONVERSATION, dict.fromkeys(keys, project.id), len(named), unmatched)


def conversations(tenant_id: UUID, conversation_ids: Collection[str]) -> Targets:
    """An id that a conversation used to have leads to where its trace is now. Another tenant's leads nowhere."""
    given = {text: _uuid(text) for text in conversation_ids}
    keys, own = set(filter(None, given.values())), Project.objects.filter(tenant_id=tenant_id)
    former = FormerConversation.objects.filter(id__in=keys, trace__project__in=own)
    rows = [
        # One that has expired and left branches, and a branch whose spans have yet to come.
        *Descent.objects.filter(source__in=keys, project__in=own).values_list("source", "source", "project_id"),
        *Branch.objects.filter(id__in=keys, project__in=own).values_list("id", "id", "project_id"),
        *former.values_list("id", "trace__conversation_id", "trace__project_id"),
        *Trace.objects.filter(key__in=keys, project__in=own).values_list("key", "conversation_id", "project_id"),
        *Conversation.objects.filter(id__in=keys, project__in=own).values_list("id", "id", "project_id"),
    ]
    found = {key: (conversation_id, project_id) for key, conversation_id, project_id in rows}
    unmatched = [text for text, key in given.items() if key not in found]
    return Targets(tenant_id, Buried.CONVERSATION, dict(found.values()), len(given), unmatched)


def _with_branches(keys: Collection[UUID]) -> QuerySet[Any, Any]:
    return Descent.objects.filter(source__in=keys).values_list("source", flat=True)


def _uuid(text: str) -> UUID | None:
    with suppress(ValueError):
        return UUID(text.strip())
    return None
