"""A change of state, its entry in the history and its deliveries are written together, under the project's lock."""

from collections.abc import Iterable
from datetime import datetime
from uuid import uuid4

from django.db.models import Count, Q

from playhead_server.alerts.limits import KEEP_HISTORY_FOR, MAX_HISTORY
from playhead_server.alerts.models import Change, Delivery, Destination, Notification, Outcome, Rule
from playhead_server.db.locks import project_lock

_CONDITION = ("name", "metric", "threshold", "filters", "window_minutes")


def announce(rule: Rule, change: Change, now: datetime) -> Notification | None:
    """Returns the firing that is open afterwards. Its end goes to exactly those who were told of it."""
    firing, is_measured = rule.firing, change in (Change.FIRED, Change.RECOVERED)
    assert rule.window_start is not None
    assert rule.window_end is not None
    notification = Notification.objects.create(
        project=rule.project,
        rule_id=rule.id,
        alert_id=firing.alert_id if firing else uuid4(),
        change=change,
        value=rule.value if is_measured else None,
        events=rule.events if is_measured else None,
        window_start=firing.window_start if firing else rule.window_start,
        window_end=rule.window_end,
        created_at=now,
        **{name: getattr(rule, name) for name in _CONDITION},
    )
    if firing:
        queue(notification, Destination.objects.filter(id__in=firing.deliveries.values("destination_id")), now)
        return None
    queue(notification, rule.destinations.all(), now)
    return notification


def queue(notification: Notification, destinations: Iterable[Destination], now: datetime) -> None:
    """Those that have it already are left out."""
    shared = {
        "notification": notification,
        "tenant_id": notification.project.tenant_id,
        "due_at": now,
        "queued_at": now,
    }
    deliveries = [Delivery(destination=one, destination_name=one.name, **shared) for one in destinations]
    Delivery.objects.bulk_create(deliveries, ignore_conflicts=True)


def forget_old_history(now: datetime) -> None:
    """An entry stays while its rule is firing, or a delivery of it is pending."""
    for project_id, count in Notification.objects.values_list("project_id").annotate(count=Count("id")):
        entries = Notification.objects.filter(project_id=project_id)
        old = Q(created_at__lt=now - KEEP_HISTORY_FOR)
        if count > MAX_HISTORY:
            old |= ~Q(id__in=entries.order_by("-id").values("id")[:MAX_HISTORY])
        still_open = Rule.objects.filter(project_id=project_id, firing__isnull=False).values("firing_id")
        unwanted = entries.filter(old).exclude(id__in=still_open).exclude(deliveries__status=Outcome.PENDING)
        if unwanted.exists():
            with project_lock(project_id):
                unwanted.delete()
