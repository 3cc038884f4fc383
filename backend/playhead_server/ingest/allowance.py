"""Hold senders to their tenant's quotas. One query a second does for a tenant that has no quota on its rate."""

from dataclasses import dataclass
from functools import lru_cache
from time import monotonic, time
from uuid import UUID

from playhead_server.ingest.errors import Backlogged, StorageFull, TooFast
from playhead_server.ingest.usage import storage_of, with_usage
from playhead_server.quotas.limits import Limits, limits_of, quota_of
from playhead_server.quotas.models import Quota
from playhead_server.quotas.rates import Rate
from playhead_server.tenancy.models import Tenant

# Exporters send in lumps, every five seconds or so.
BURST_SECONDS = 60


@dataclass
class Allowance:
    tenant_id: UUID
    limits: Limits
    backlog_bytes: int
    storage_bytes: int
    paid_until: float
    """At the least: other processes may have taken more since."""

    def require_room(self) -> None:
        if self.limits.storage_bytes is not None and self.storage_bytes >= self.limits.storage_bytes:
            raise StorageFull(
                "This tenant has reached its storage quota. Shorten its retention, or have the quota raised."
            )
        if self.backlog_bytes >= self.limits.backlog_bytes:
            raise Backlogged("Too many of this tenant's spans are waiting to be indexed. Send these again shortly.")

    def require_pace(self) -> None:
        """Saves reading a request that `charge` is sure to refuse."""
        if (per_second := self.limits.ingest_spans_per_second) and (wait := self.paid_until - time()) > 0:
            raise TooFast(per_second, wait)

    def charge(self, spans: int) -> None:
        """Call it in the transaction that stores them, so that only what is stored is paid for."""
        if (per_second := self.limits.ingest_spans_per_second) is None:
            return
        rate, now = Rate(per_second, BURST_SECONDS), time()
        # Under a rate that has just been changed, these few go free.
        shared = Quota.objects.filter(tenant_id=self.tenant_id, ingest_spans_per_second=per_second)
        paid_until = rate.in_database("ingest_paid_until", spans, now)
        if shared.filter(ingest_paid_until__lte=now).update(ingest_paid_until=paid_until):
            self.paid_until = rate.after(self.paid_until, spans, now)
        elif quota := shared.first():
            self.paid_until = quota.ingest_paid_until
            raise TooFast(per_second, self.paid_until - now)


def allowance_of(tenant_id: UUID) -> Allowance:
    return _read(tenant_id, second=int(monotonic()))


@lru_cache(maxsize=1024)
def _read(tenant_id: UUID, second: int) -> Allowance:
    tenant = with_usage(Tenant.objects.filter(id=tenant_id)).get()
    quota = quota_of(tenant)
    return Allowance(tenant_id, limits_of(quota), tenant.backlog, storage_of(tenant), quota.ingest_paid_until)
