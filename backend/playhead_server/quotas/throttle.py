"""The rate limit of the API. Requests are counted in memory, and the database hears of them in bulk.

A tenant's tokens share one allowance. Each person's browser has its own, so that a runaway script cannot keep the
tenant's admins from revoking its token.
"""

import math
import threading
from contextlib import suppress
from dataclasses import dataclass
from time import time
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import Error
from django.utils import timezone
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from playhead._recent import Recent
from playhead_server.quotas.limits import DEFAULT_API_REQUESTS_PER_SECOND, limits_of
from playhead_server.quotas.models import Quota
from playhead_server.quotas.rates import Rate
from playhead_server.tenancy.models import ApiToken, Member, User

if TYPE_CHECKING:
    from rest_framework.views import APIView

BURST_SECONDS = 10
# The web app needs this much, whatever a tenant's programs are allowed.
LEAST_FOR_A_BROWSER = 50
_FRESH_SECONDS = 2
_LEAST_REPORTED = 10
_LONGEST_DEBT_SECONDS = 60
_NOTE_REFUSAL_EVERY_SECONDS = 30


@dataclass
class _Allowance:
    rate: Rate
    paid_until: float = 0
    unreported: int = 0
    read_at: float = 0
    noted_at: float = 0


_allowances = Recent[UUID, _Allowance](20_000)
_lock = threading.Lock()


class ApiThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: "APIView") -> bool:
        if isinstance(request.auth, ApiToken):
            _count_for_tenant(request.auth.member.tenant_id, time())
        elif isinstance(request.user, User):
            _count_for_person(request.user.id, time())
        return True


def _count_for_tenant(tenant_id: UUID, now: float) -> None:
    allowance, shared = _allowance_of(tenant_id), Quota.objects.filter(tenant_id=tenant_id)
    if abs(now - allowance.read_at) >= _FRESH_SECONDS:
        quota = shared.first() or Quota()
        _adopt(allowance, limits_of(quota).api_requests_per_second, quota.api_paid_until, now)
    if wait := _take(allowance, now):
        if now - allowance.noted_at >= _NOTE_REFUSAL_EVERY_SECONDS:
            allowance.noted_at = now
            _write(tenant_id, api_refused_at=timezone.now())
        raise _refusal("This tenant's API tokens", allowance, wait)
    with _lock:
        if (taken := allowance.unreported) < max(allowance.rate.per_second, _LEAST_REPORTED):
            return
        # The next request reads what the other processes have taken.
        allowance.unreported, allowance.read_at = 0, 0
    _write(tenant_id, api_paid_until=allowance.rate.in_database("api_paid_until", taken, now))


def _count_for_person(user_id: UUID, now: float) -> None:
    allowance = _allowance_of(user_id)
    if abs(now - allowance.read_at) >= _FRESH_SECONDS:
        chosen = Member.objects.filter(user_id=user_id).values_list("tenant__quota__api_requests_per_second", flat=True)
        rates = [rate or DEFAULT_API_REQUESTS_PER_SECOND for rate in chosen]
        _adopt(allowance, max([LEAST_FOR_A_BROWSER, *rates]), 0, now)
    if wait := _take(allowance, now):
        raise _refusal("You", allowance, wait)


def _allowance_of(key: UUID) -> _Allowance:
    with _lock:
        if (allowance := _allowances.get(key)) is None:
            allowance = _Allowance(Rate(DEFAULT_API_REQUESTS_PER_SECOND, BURST_SECONDS))
            _allowances.put(key, allowance)
        return allowance


def _adopt(allowance: _Allowance, per_second: int, shared_paid_until: float, now: float) -> None:
    with _lock:
        if per_second != allowance.rate.per_second:
            allowance.rate, allowance.paid_until, allowance.unreported = Rate(per_second, BURST_SECONDS), 0, 0
        # A longer debt comes of a clock that was set back, and would lock everyone out until that caught up.
        debts = [until for until in (allowance.paid_until, shared_paid_until) if until < now + _LONGEST_DEBT_SECONDS]
        allowance.paid_until, allowance.read_at = max(debts, default=0), now


def _take(allowance: _Allowance, now: float) -> int:
    """The seconds to wait, or 0 if the request was counted."""
    with _lock:
        if allowance.paid_until > now:
            return math.ceil(allowance.paid_until - now)
        allowance.paid_until = allowance.rate.after(allowance.paid_until, 1, now)
        allowance.unreported += 1
    return 0


def _write(tenant_id: UUID, **columns: object) -> None:
    # A database that cannot be written to can still be read from.
    with suppress(Error):
        Quota.objects.get_or_create(tenant_id=tenant_id)
        Quota.objects.filter(tenant_id=tenant_id).update(**columns)


def _refusal(who: str, allowance: _Allowance, wait: int) -> Throttled:
    rate = allowance.rate.per_second
    return Throttled(wait, f"{who} may make {rate:,} {'request' if rate == 1 else 'requests'} a second.")
