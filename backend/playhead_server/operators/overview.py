"""All that an operator sees of tenants."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Max, Q

from playhead_server.ingest.usage import Metered, quotas_and_usage
from playhead_server.quotas.limits import quota_of
from playhead_server.tenancy.models import Member, Project
from playhead_server.tenancy.roles import Role
from playhead_server.tenancy.team.invitations import open_invitations


def overview(tenants: Sequence[Metered]) -> list[dict[str, Any]]:
    """In the same few queries however many there are."""
    ours = Q(tenant_id__in=[tenant.id for tenant in tenants])
    projects = Project.objects.filter(ours, is_deleted=False)
    members = Member.objects.filter(ours)
    invited = dict(open_invitations().filter(ours, inviter=None).values_list("tenant_id", "expires_at"))
    shown = {
        tenant.id: {
            **{name: getattr(tenant, name) for name in ("id", "slug", "name", "created_at")},
            "projects": 0,
            "members": 0,
            "has_owner": False,
            "last_received_at": None,
            "invitation_expires_at": invited.get(tenant.id),
            "chosen_quotas": quota_of(tenant),
            **metered,
        }
        for tenant, metered in zip(tenants, quotas_and_usage(tenants), strict=True)
    }
    for key, count, last in projects.values_list("tenant_id").annotate(Count("id"), Max("last_received_at")):
        shown[key].update(projects=count, last_received_at=last)
    counts = {"everyone": Count("id"), "owners": Count("id", filter=Q(role=Role.OWNER))}
    for key, count, owners in members.values_list("tenant_id").annotate(**counts):
        shown[key].update(members=count, has_owner=owners > 0)
    return list(shown.values())
