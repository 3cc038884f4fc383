from collections.abc import Mapping
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_query
from playhead_server.api.fields import iso_time, nanoseconds
from playhead_server.metrics import serializers
from playhead_server.metrics.dashboard import MAX_GROUPS, busiest, dashboard, describe
from playhead_server.metrics.periods import HOUR, MAX_BUCKETS, MINUTE, Period
from playhead_server.metrics.reading import Table, read_table, recorded_times
from playhead_server.metrics.tally import total
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import SEE_TIMINGS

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


class MetricsView(APIView):
    """Counts are exact, and percentiles are by nearest rank, within 0.6%."""

    @extend_schema(
        operation_id="get_metrics",
        parameters=[serializers.MetricsQuerySerializer],
        responses=serializers.MetricsSerializer,
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=SEE_TIMINGS)
        query = read_query(request, serializers.MetricsQuerySerializer)
        table = read_table(project.id, period_of(project.id, query), query)
        groups = busiest(table.grouped(attrgetter(query["group_by"])), MAX_GROUPS) if "group_by" in query else []
        shown = [{"label": label} | _measured(group) for label, group in groups]
        return Response(describe(table.period) | _measured(table) | {"groups": shown})


def _measured(table: Table) -> dict[str, Any]:
    buckets = table.buckets()
    starts = ({"start": iso_time(start)} for start in table.period.starts)
    return {
        "total": total(buckets).measures(),
        "buckets": [start | tally.measures() for start, tally in zip(starts, buckets, strict=True)],
    }


class DashboardView(APIView):
    @extend_schema(
        operation_id="get_dashboard",
        parameters=[serializers.DashboardQuerySerializer],
        responses=serializers.DashboardSerializer,
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=SEE_TIMINGS)
        query = read_query(request, serializers.DashboardQuerySerializer)
        period = period_of(project.id, query)
        return Response(dashboard(project.id, period, query, query.get("group_by"), compare=query["compare"]))
