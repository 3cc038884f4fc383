from collections.abc import Mapping
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.conversations.access import access_conversation, access_step
from playhead_server.conversations.selection import LabelsQuerySerializer, SelectionSerializer
from playhead_server.explain.costliest import costliest
from playhead_server.explain.explaining import explain
from playhead_server.explain.peers import peers_of
from playhead_server.explain.serializers import CostliestSerializer, ExplanationSerializer, PeersSerializer
from playhead_server.metrics.queries import period_of
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_reading
from playhead_server.tenancy.models import Project
from playhead_server.tenancy.roles import READ_PAYLOADS, SEE_TIMINGS


class ExplainView(APIView):
    """The attribute values that set a selection apart from the same operations outside it."""

    @extend_schema(operation_id="get_explanation", parameters=[SelectionSerializer], responses=ExplanationSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=READ_PAYLOADS)
        return _explanation(request, project, read_query(request, SelectionSerializer))

    @extend_schema(operation_id="explain", request=SelectionSerializer, responses=ExplanationSerializer)
    def post(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=READ_PAYLOADS)
        return _explanation(request, project, read_json_body(request, SelectionSerializer))


def _explanation(request: Request, project: Project, selection: Mapping[str, Any]) -> Response:
    record_reading(request, project, Action.PROJECT_SAMPLED, project.id, purpose="explanation")
    return Response(explain(project, _window(project, selection), selection))


def _window(project: Project, query: Mapping[str, Any]) -> range:
    period = period_of(project.id, query)
    return range(period.start, period.end)


class CostliestView(APIView):
    """Of the conversations that were active in the range, each with its whole cost."""

    @extend_schema(operation_id="get_costliest", parameters=[LabelsQuerySerializer], responses=CostliestSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=SEE_TIMINGS)
        query = read_query(request, LabelsQuerySerializer)
        found = costliest(project, _window(project, query), query, standing.keyring())
        return Response(CostliestSerializer(found).data)


class PeersView(APIView):
    """Where a step stands among the same operation's events round its time."""

    @extend_schema(operation_id="get_peers", responses=PeersSerializer)
    def get(self, request: Request, conversation_id: UUID, event_id: str) -> Response:
        conversation, _ = access_conversation(request, conversation_id, need=SEE_TIMINGS)
        return Response(peers_of(access_step(conversation, event_id).event))
