"""The period that a query asks for, and its metrics."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.utils import timezone
from rest_framework.exceptions import ParseError

from playhead_server.api.fields import iso_time, nanoseconds
from playhead_server.metrics.dashboard import MAX_GROUPS, busiest, describe
from playhead_server.metrics.periods import HOUR, MAX_BUCKETS, MINUTE, Period
from playhead_server.metrics.reading import Table, read_table, recorded_times
from playhead_server.metrics.tally import total

_MOST_HOURS_FROM_EVENTS = 2


def period_of(project_id: UUID, query: Mapping[str, Any]) -> Period:
    """Without `from` or `to`, it reaches as far as the project's events do."""
    start, end, step = query.get("from"), query.get("to"), query.get("step")
    if start is None or end is None:
        now = nanoseconds(timezone.now())
        first, last = recorded_times(project_id) or (now - now % MINUTE, now)
        start, end = (
            (min(first, end or first) if start is None else start),
            (max(last, start or 0) if end is None else end),
        )
    if end < start:
        raise ParseError("`to` is before `from`.")
    period = Period.of(start, end, step)
    if len(period.starts) > MAX_BUCKETS:
        raise ParseError(f"That is over {MAX_BUCKETS:,} buckets. Give a longer step or a shorter range.")
    if period.step % MINUTE and end - start > _MOST_HOURS_FROM_EVENTS * HOUR:
        raise ParseError(f"Over more than {_MOST_HOURS_FROM_EVENTS} hours, the step must be whole minutes.")
    return period


def metrics(project_id: UUID, period: Period, filters: Mapping[str, Any], group_by: str | None) -> dict[str, Any]:
    table = read_table(project_id, period, filters)
    groups = busiest(table.grouped(attrgetter(group_by)), MAX_GROUPS) if group_by else []
    shown = [{"label": label} | _measured(group) for label, group in groups]
    return describe(period) | _measured(table) | {"groups": shown}


def _measured(table: Table) -> dict[str, Any]:
    buckets = table.buckets()
    starts = ({"start": iso_time(start)} for start in table.period.starts)
    return {
        "total": total(buckets).measures(),
        "buckets": [start | tally.measures() for start, tally in zip(starts, buckets, strict=True)],
    }
