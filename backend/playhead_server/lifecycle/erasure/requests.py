"""Ask for an erasure. The job does the rest."""

from collections import defaultdict
from contextlib import ExitStack
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Count, Max, Sum
from django.utils import timezone

from playhead_server.api.problems import Conflict
from playhead_server.conversations.keeps.models import Keep, KeepKind
from playhead_server.db.locks import project_lock
from playhead_server.ingest.models import Batch
from playhead_server.lifecycle.erasure.closing import close, projects_of
from playhead_server.lifecycle.erasure.targets import Targets
from playhead_server.removal.burial import bury, is_held
from playhead_server.removal.models import Buried, Erasure, Progress, Scope, Stage
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.models import Project, User

_MOST_NAMED = 20


@transaction.atomic
def request_erasure(caller: Caller, targets: Targets, requester: User) -> Erasure:
    inbox = Batch.objects.filter(tenant_id=targets.tenant_id).aggregate(last=Max("id", default=0), size=Count("id"))
    erasure = _new(
        targets.tenant_id,
        requester,
        scope=Scope.END_USERS if targets.kind is Buried.END_USER else Scope.CONVERSATIONS,
        last_batch_id=inbox["last"],
        asked=targets.asked,
        expected_turns=targets.conversations.filter(~is_held("id")).aggregate(n=Sum("trace_count", default=0))["n"],
        counts={"inbox_batches_awaited": inbox["size"]},
    )
    erasure.save(force_insert=True)
    by_project = defaultdict(list)
    for key, project_id in targets.projects.items():
        by_project[project_id].append(key)
    for project_id, keys in by_project.items():
        bury(erasure.id, project_id, targets.kind, keys, Progress.DUE)
    record(caller, targets.tenant_id, Action.ERASURE_REQUESTED, erasure.id, of=erasure.scope, ids=erasure.asked)
    return erasure


def request_deletion(caller: Caller, tenant_id: UUID, project: Project | None, requester: User) -> Erasure:
    """Of a project, or else of the whole tenant. It is out of everyone's reach when this returns."""
    scope = {"scope": Scope.PROJECT, "project_id": project.id} if project else {"scope": Scope.TENANT}
    erasure = _new(tenant_id, requester, **scope, last_batch_id=0, asked=1, stage=Stage.ERASING)
    projects = projects_of(erasure)
    with transaction.atomic(), ExitStack() as locks:
        for project_id in projects.order_by("id").values_list("id", flat=True):
            locks.enter_context(project_lock(project_id))
        holds = Keep.objects.filter(kind=KeepKind.HOLD, project__in=projects)
        if held := sorted({str(key) for key in holds.values_list("conversation_id", flat=True)}):
            more = f" and {len(held) - _MOST_NAMED:,} more" if len(held) > _MOST_NAMED else ""
            raise Conflict(
                f"These conversations are under legal hold: {', '.join(held[:_MOST_NAMED])}{more}. "
                "Release the holds first."
            )
        erasure.expected_turns = projects.aggregate(n=Sum("conversations__trace_count", default=0))["n"]
        erasure.counts = close(erasure)
        erasure.save(force_insert=True)
        if project:
            record(caller, project, Action.PROJECT_DELETED, project.id, slug=project.slug, erasure_id=str(erasure.id))
    return erasure


def _new(tenant_id: UUID, requester: User, **fields: Any) -> Erasure:
    now = timezone.now()
    by = {"requester_id": requester.id, "requester": requester.email}
    return Erasure(id=uuid4(), tenant_id=tenant_id, requested_at=now, due_at=now, **by, **fields)
