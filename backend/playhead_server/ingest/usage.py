"""What tenants use of their quotas. It is all counts and sizes, so an operator may see it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery, Sum, UUIDField
from django.db.models.functions import Coalesce
from django.utils import timezone

from playhead_server.ingest.errors import Backlogged, StorageFull, TooFast
from playhead_server.ingest.models import Batch, Refusal
from playhead_server.quotas.limits import limits_of, quota_of
from playhead_server.tenancy.models import Project, Tenant

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations

_LATELY = timedelta(minutes=5)


class _Backlog(TypedDict):
    backlog: int


Metered: TypeAlias = "WithAnnotations[Tenant, _Backlog]"


def with_usage(tenants: QuerySet[Tenant]) -> "QuerySet[Metered]":
    waiting = Batch.objects.filter(tenant_id=OuterRef("id")).values("tenant_id")
    backlog = Coalesce(Subquery(waiting.annotate(total=Sum("stored_bytes")).values("total")), 0)
    return tenants.select_related("quota", "measurement").annotate(backlog=backlog)


def storage_of(tenant: Metered) -> int:
    return (tenant.measurement.stored_bytes if hasattr(tenant, "measurement") else 0) + tenant.backlog


def quotas_and_usage(tenants: Sequence[Metered]) -> list[dict[str, Any]]:
    """One for each, in one more query however many there are."""
    refused = _refused_lately(tenants)
    return [{"quotas": limits_of(quota_of(one)), "usage": _usage(one, refused[one.id])} for one in tenants]


def quotas_and_usage_of(tenant_id: UUID) -> dict[str, Any]:
    return quotas_and_usage([with_usage(Tenant.objects.all()).get(id=tenant_id)])[0]


def _usage(tenant: Metered, refused_for: set[str]) -> dict[str, Any]:
    measured, used, most = getattr(tenant, "measurement", None), storage_of(tenant), quota_of(tenant).storage_bytes
    return {
        "backlog_bytes": tenant.backlog,
        "storage_bytes": used,
        "storage_share": None if most is None else used / most if most else 1.0,
        "events": measured.events if measured else 0,
        "measured_at": measured and measured.measured_at,
        "refused_for": sorted(refused_for),
    }


def _refused_lately(tenants: Sequence[Metered]) -> defaultdict[UUID, set[str]]:
    since, refused = timezone.now() - _LATELY, defaultdict(set)
    projects = Project.objects.filter(tenant_id__in=[tenant.id for tenant in tenants])
    codes = (TooFast.code, Backlogged.code, StorageFull.code)
    noted = Refusal.objects.filter(project_id__in=projects.values("id"), code__in=codes, last_at__gt=since)
    tenant_of_project = Subquery(Project.objects.filter(id=OuterRef("project_id")).values("tenant_id"), UUIDField())
    for tenant_id, code in noted.annotate(tenant_id=tenant_of_project).values_list("tenant_id", "code"):
        refused[tenant_id].add(code)
    for tenant in tenants:
        if (refused_at := quota_of(tenant).api_refused_at) and refused_at > since:
            refused[tenant.id].add("api_rate")
    return refused
