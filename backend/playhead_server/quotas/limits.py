"""The quotas that hold for a tenant, and changes to them."""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from playhead_server.quotas.models import Measurement, Quota
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.models import Tenant

DEFAULT_API_REQUESTS_PER_SECOND = 1000
MOST_PER_SECOND = 1_000_000
MOST_BYTES = 2**50


class Limits(NamedTuple):
    """None is no limit."""

    ingest_spans_per_second: int | None
    backlog_bytes: int
    storage_bytes: int | None
    api_requests_per_second: int


def quota_of(tenant: Tenant) -> Quota:
    """It makes no query for a tenant that was fetched with its `quota`."""
    return getattr(tenant, "quota", None) or Quota(tenant_id=tenant.id)


def limits_of(quota: Quota) -> Limits:
    return Limits(
        quota.ingest_spans_per_second,
        settings.MAX_BACKLOG_BYTES if quota.backlog_bytes is None else quota.backlog_bytes,
        quota.storage_bytes,
        quota.api_requests_per_second or DEFAULT_API_REQUESTS_PER_SECOND,
    )


@transaction.atomic
def set_quotas(caller: Caller, tenant_id: UUID, wanted: Mapping[str, int | None]) -> None:
    quota, _ = Quota.objects.select_for_update().get_or_create(tenant_id=tenant_id)
    changes = {name: value for name, value in wanted.items() if getattr(quota, name) != value}
    if not changes:
        return
    before = {name: getattr(quota, name) for name in changes}
    vars(quota).update(changes)
    # A debt that was run up at one rate would be paid off at that rate, however far the quota was raised.
    if "ingest_spans_per_second" in changes:
        quota.ingest_paid_until = 0
    if "api_requests_per_second" in changes:
        quota.api_paid_until = 0
    quota.save()
    if "storage_bytes" in changes:
        Measurement.objects.filter(tenant_id=tenant_id).update(due_at=timezone.now())
    record(caller, tenant_id, Action.QUOTAS_CHANGED, tenant_id, **changes, before=before)
