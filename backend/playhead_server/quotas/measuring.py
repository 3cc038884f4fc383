"""Count what each tenant keeps. It takes a scan, so a job does it, and senders are judged by the last count."""

import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Expression, F, QuerySet, Sum
from django.db.models.functions import Length

from playhead_server.conversations.models import Conversation
from playhead_server.db import bulk
from playhead_server.db.batches import batched
from playhead_server.quotas.models import Measurement
from playhead_server.removal.models import Erasure, Scope
from playhead_server.storage.models import Chunk, Segment
from playhead_server.tenancy.models import Tenant

# About what a step's index rows take. Without it, steps with no payload would be free.
BYTES_AN_EVENT = 512
_EVERY_SECONDS, _EVERY_SECONDS_WITH_A_QUOTA = 60, 5
# Where counting is slow it is done less often, so that it takes no more than this share of the time.
_SHARE_OF_TIME = 0.01
_TENANTS_AT_ONCE = 200


def live_tenants() -> QuerySet[Tenant]:
    """Without those that are being deleted."""
    return Tenant.objects.exclude(id__in=Erasure.objects.filter(scope=Scope.TENANT).values("tenant_id"))


def measure_due(now: datetime, *, everything: bool = False) -> Iterator[None]:
    due = live_tenants() if everything else live_tenants().exclude(measurement__due_at__gt=now)
    quotas = list(due.order_by("id").values_list("id", "quota__storage_bytes"))
    # Apart, so that a vast tenant without a quota does not make the counts that matter less frequent.
    for has_quota, every_seconds in ((True, _EVERY_SECONDS_WITH_A_QUOTA), (False, _EVERY_SECONDS)):
        tenant_ids = [key for key, quota in quotas if (quota is not None) == has_quota]
        for some in batched(tenant_ids, _TENANTS_AT_ONCE):
            _measure(some, now, every_seconds)
            yield


def _measure(tenant_ids: list[UUID], now: datetime, every_seconds: float) -> None:
    def totals(rows: QuerySet[Any], amount: Expression | F) -> Counter[UUID]:
        by_tenant = rows.filter(project__tenant_id__in=tenant_ids).values_list("project__tenant_id")
        return Counter(dict(by_tenant.annotate(total=Sum(amount))))

    began = time.monotonic()
    events = totals(Conversation.objects.all(), F("event_count"))
    # Segments first: what is sealed in between is then missed once, which refuses nobody, rather than counted twice.
    payloads = totals(Segment.objects.all(), F("stored_bytes")) + totals(Chunk.objects.all(), Length("blob"))
    # By name, because ingest is built on quotas.
    payloads += totals(apps.get_model("ingest.Quarantined").objects.all(), Length("blob"))
    due_at = now + timedelta(seconds=max(every_seconds, (time.monotonic() - began) / _SHARE_OF_TIME))
    rows = [
        Measurement(
            tenant_id=key,
            stored_bytes=payloads[key] + events[key] * BYTES_AN_EVENT,
            events=events[key],
            measured_at=now,
            due_at=due_at,
        )
        for key in tenant_ids
    ]
    bulk.upsert(rows, unique=["tenant_id"])
