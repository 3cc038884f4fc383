from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_query
from playhead_server.metrics import serializers
from playhead_server.metrics.dashboard import dashboard
from playhead_server.metrics.queries import metrics, period_of
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import SEE_TIMINGS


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
        return Response(metrics(project.id, period_of(project.id, query), query, query.get("group_by")))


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
