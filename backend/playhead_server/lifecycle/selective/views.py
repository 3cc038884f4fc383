from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.lifecycle.selective.policies import policy_of, preview, set_policy
from playhead_server.lifecycle.selective.serializers import (
    RecordingChangeSerializer,
    RecordingPolicySerializer,
    RecordingPreviewQuerySerializer,
    RecordingPreviewSerializer,
)
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import MANAGE_PROJECT, SEE_TIMINGS


class RecordingView(APIView):
    @extend_schema(operation_id="get_recording_policy", responses=RecordingPolicySerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=SEE_TIMINGS)
        return Response(RecordingPolicySerializer(policy_of(project)).data)

    @extend_schema(
        operation_id="set_recording_policy", request=RecordingChangeSerializer, responses=RecordingPolicySerializer
    )
    def put(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        policy = set_policy(request, project, read_json_body(request, RecordingChangeSerializer))
        return Response(RecordingPolicySerializer(policy).data)


class RecordingPreviewView(APIView):
    @extend_schema(
        operation_id="preview_recording_policy",
        parameters=[RecordingPreviewQuerySerializer],
        responses=RecordingPreviewSerializer,
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        """Which of the latest conversations selective recording would keep, were they new."""
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        query = read_query(request, RecordingPreviewQuerySerializer)
        return Response(preview(project, query.get("sampled_share", policy_of(project).sampled_share)))
