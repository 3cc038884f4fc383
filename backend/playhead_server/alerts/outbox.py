"""The queue of deliveries. A claim is a lease, so the work of a sender that was killed comes due again."""

import threading
from collections import Counter
from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Window
from django.db.models.functions import RowNumber

from playhead_server.alerts.limits import RETRY_FOR
from playhead_server.alerts.models import Delivery, Outcome

LEASE = timedelta(minutes=2)
AT_ONCE_FOR_A_TENANT = 4
_FIRST_RETRY_SECONDS = 5
_SLOWEST_RETRY_SECONDS = 900
_claiming = threading.Lock()


def claim(now: datetime, due_by: datetime) -> Delivery | None:
    """The next of the tenant with the fewest under way. A rule's messages reach each destination in order."""
    # Or two threads could each see room for one more of a tenant's. Between processes the limit is only near.
    with _claiming:
        return _claim(now, due_by)


def _claim(now: datetime, due_by: datetime) -> Delivery | None:
    earlier = Delivery.objects.filter(
        due_at__isnull=False,
        destination=OuterRef("destination"),
        notification__rule_id=OuterRef("notification__rule_id"),
        id__lt=OuterRef("id"),
    )
    # A first attempt goes before retries, so a tenant's dead receivers do not hold up its live ones either.
    place = Window(RowNumber(), partition_by=F("tenant_id"), order_by=["attempts", "due_at", "id"])
    due = Delivery.objects.filter(~Exists(earlier), due_at__lte=due_by).annotate(place=place)
    while True:
        busy = Counter(Delivery.objects.filter(is_claimed=True, due_at__gt=now).values_list("tenant_id", flat=True))
        firsts = [first for first in due.filter(place=1) if busy[first.tenant_id] < AT_ONCE_FOR_A_TENANT]
        if not firsts:
            return None
        first = min(firsts, key=lambda first: (busy[first.tenant_id], first.attempts, first.id))
        unchanged = Delivery.objects.filter(id=first.id, attempts=first.attempts, due_at=first.due_at)
        if unchanged.update(attempts=first.attempts + 1, attempted_at=now, due_at=now + LEASE, is_claimed=True):
            return Delivery.objects.select_related("notification__project", "destination__project").get(id=first.id)


def settle(delivery: Delivery, error: str | None, now: datetime) -> None:
    status, due_at = Outcome.DELIVERED if error is None else Outcome.FAILED, None
    if error is not None and now < delivery.queued_at + RETRY_FOR:
        pause = min(_FIRST_RETRY_SECONDS * 2 ** (delivery.attempts - 1), _SLOWEST_RETRY_SECONDS)
        status, due_at = Outcome.PENDING, now + timedelta(seconds=pause)
    still_mine = Delivery.objects.filter(id=delivery.id, attempts=delivery.attempts, is_claimed=True)
    still_mine.update(status=status, due_at=due_at, error=error, is_claimed=False)
