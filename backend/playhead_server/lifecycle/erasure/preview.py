"""How much an erasure would remove now."""

from collections import Counter
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet, Sum

from playhead_server.conversations.keeps.models import Keep, KeepKind
from playhead_server.conversations.models import Conversation, Participation
from playhead_server.experiments.models import Experiment
from playhead_server.ingest.models import Batch
from playhead_server.lifecycle.erasure.targets import Targets
from playhead_server.removal.burial import is_held
from playhead_server.removal.models import Buried
from playhead_server.tenancy.models import Project


def preview_erasure(targets: Targets) -> dict[str, Any]:
    going = targets.conversations.filter(~is_held("id"))
    by_project = Counter(dict(going.values_list("project_id").annotate(Count("id"))))
    names = dict(Project.objects.filter(id__in=by_project).values_list("id", "name"))
    keeps = Keep.objects.filter(conversation_id__in=going.values("id"))
    others = Participation.objects.filter(trace__conversation_id__in=going.values("id"))
    if targets.kind is Buried.END_USER:
        others = others.exclude(end_user_id__in=targets.projects)
    return going.aggregate(turns=Sum("trace_count", default=0), events=Sum("event_count", default=0)) | {
        "conversations": by_project.total(),
        "branches": going.filter(is_branch=True).count(),
        "experiments": _experiments_going(targets, going),
        "failures": keeps.filter(kind=KeepKind.FAILURE).count(),
        "pinned": keeps.filter(kind=KeepKind.PIN).count(),
        "other_end_users": others.values("end_user_id").distinct().count(),
        "projects": [{"id": key, "name": names[key], "conversations": n} for key, n in by_project.most_common()],
        "held": targets.conversations.filter(is_held("id")).order_by("id").values("id", "project_id"),
        "unmatched": targets.unmatched,
        "pending_batches": Batch.objects.filter(tenant_id=targets.tenant_id).count(),
    }


def _experiments_going(targets: Targets, going: QuerySet[Conversation]) -> int:
    """Each goes with its parent or its branch, and at once if it has no branch yet."""
    unborn = Experiment.objects.filter(~Exists(Conversation.objects.filter(id=OuterRef("branch_id"))))
    found = (
        Experiment.objects.filter(branch__parent_id__in=going.values("id")),
        Experiment.objects.filter(branch_id__in=going.values("id")),
        unborn.filter(branch_id__in={*targets.projects, *targets.branch_ids}),
    )
    return len({key for rows in found for key in rows.values_list("id", flat=True)})
