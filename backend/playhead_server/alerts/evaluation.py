"""Read outside any lock, then commit only if nobody has evaluated or edited the rule meanwhile."""

import logging
from collections.abc import Iterator
from copy import copy
from datetime import datetime

from django.db import transaction
from django.db.models import F, Min, Window
from django.db.models.functions import RowNumber

from playhead_server.alerts.history import announce
from playhead_server.alerts.judging import Reading, advance, value_of, window_ends
from playhead_server.alerts.limits import EVALUATE_EVERY
from playhead_server.alerts.models import Metric, Rule, State
from playhead_server.api.fields import nanoseconds
from playhead_server.db.failures import is_outage
from playhead_server.db.locks import project_lock
from playhead_server.ingest.models import Batch
from playhead_server.metrics.periods import DAY, MINUTE, Period
from playhead_server.metrics.reading import read_table
from playhead_server.metrics.tally import Tally

logger = logging.getLogger(__name__)
_EXPECTED_FOR = 30 * DAY
_EVALUATED = ("state", "value", "events", "window_start", "window_end", "judged_to", "healthy_since")


def evaluate_due(now: datetime, *, everything: bool = False) -> Iterator[None]:
    """Yields after each rule. Tenants take turns."""
    rules = Rule.objects.filter(due_at__isnull=False) if everything else Rule.objects.filter(due_at__lte=now)
    turn = Window(RowNumber(), partition_by=F("project__tenant_id"), order_by="due_at")
    for rule in list(rules.select_related("project").annotate(turn=turn).order_by("turn", "due_at")):
        try:
            evaluate(rule, now)
        except Exception as error:
            if everything or is_outage(error):
                raise
            logger.exception("Alert rule %s could not be evaluated", rule.id)
            Rule.objects.filter(id=rule.id, version=rule.version).update(due_at=now + EVALUATE_EVERY)
        yield


def evaluate(rule: Rule, now: datetime) -> None:
    # The rule's clock stops at the oldest batch in the inbox, so a backlog looks like neither silence nor health.
    oldest = Batch.objects.filter(project_id=rule.project_id).aggregate(at=Min("received_at"))["at"]
    changes = []
    for end in window_ends(rule, nanoseconds(min(now, oldest or now))):
        if change := advance(rule, _read(rule, end, nanoseconds(now))):
            changes.append((change, copy(rule)))
    with project_lock(rule.project_id) if changes else transaction.atomic():
        if Rule.objects.filter(id=rule.id, version=rule.version).update(
            version=rule.version + 1,
            evaluated_at=now,
            due_at=now + EVALUATE_EVERY,
            **{name: getattr(rule, name) for name in _EVALUATED},
        ):
            for change, then in changes:
                then.firing = rule.firing
                rule.firing = announce(then, change, now)
                rule.save(update_fields=["firing"])


def _read(rule: Rule, end: int, now: int) -> Reading:
    start = end - rule.window_minutes * MINUTE
    if rule.metric == Metric.SILENCE:
        # Anything newer than the window breaks the silence too.
        events = _tally(rule, start, now - now % MINUTE + MINUTE).events
        today = now - now % DAY
        is_expected = events or rule.judged_to or _tally(rule, today - _EXPECTED_FOR, today + DAY).events
        return Reading(start, end, events, events if is_expected else None)
    tally = _tally(rule, start, end)
    if rule.state == State.FIRING and value_of(rule, tally) is None and rule.judged_to and rule.judged_to < start:
        # In thin traffic, events add up until there are enough to show a recovery.
        start = rule.judged_to
        tally = _tally(rule, start, end)
    return Reading(start, end, tally.events, value_of(rule, tally))


def _tally(rule: Rule, start: int, end: int) -> Tally:
    return read_table(rule.project_id, Period.whole(start, end), rule.filters).total()
