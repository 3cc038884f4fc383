"""Put a project or a tenant out of reach at once, ahead of emptying it."""

from collections import Counter

from django.db.models import QuerySet

from playhead_server.removal.models import Erasure, Scope
from playhead_server.removal.registry import ACCESS, SETTINGS
from playhead_server.removal.turns import delete_rows
from playhead_server.tenancy.models import Member, Project, Tenant
from playhead_server.tenancy.team.members import unneeded_users


def projects_of(erasure: Erasure) -> QuerySet[Project]:
    projects = Project.objects.filter(tenant_id=erasure.tenant_id)
    return projects.filter(id=erasure.project_id) if erasure.project_id else projects


def close(erasure: Erasure) -> Counter[str]:
    """Keys stop working, alerts stop, and the slug is free for a new one. Call it in a transaction."""
    counts: Counter[str] = Counter()
    project_ids = list(projects_of(erasure).values_list("id", flat=True))
    for project_id in project_ids:
        Project.objects.filter(id=project_id).update(is_deleted=True, slug=f"deleted-{project_id.hex}")
    for table in SETTINGS:
        counts += delete_rows(table, table.project, project_ids)
    if erasure.scope == Scope.TENANT:
        Tenant.objects.filter(id=erasure.tenant_id).update(slug=f"deleted-{erasure.tenant_id.hex}")
        members = list(Member.objects.filter(tenant_id=erasure.tenant_id).values_list("user_id", flat=True))
        for table in ACCESS:
            counts += delete_rows(table, table.tenant, [erasure.tenant_id])
        # The requester keeps their login, to fetch the receipt with.
        unneeded_users().filter(id__in=members).exclude(id=erasure.requester_id).delete()
    return counts
