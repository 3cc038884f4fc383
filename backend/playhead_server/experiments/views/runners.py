from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.experiments import runners
from playhead_server.experiments.access import access_runner, usable_runners
from playhead_server.experiments.serializers import (
    AssignmentSerializer,
    NewRunnerSerializer,
    PollSerializer,
    RunnerSerializer,
)
from playhead_server.experiments.showing import show_runner
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import EXPERIMENT, MODERATE


class RunnerListView(APIView):
    @extend_schema(operation_id="list_runners", parameters=[PageQuerySerializer], responses=page_of(RunnerSerializer))
    def get(self, request: Request, project_id: UUID) -> Response:
        """The caller's own and the shared ones, if they were seen in the last 15 seconds."""
        project, standing = access_project(request, project_id, need=EXPERIMENT)
        keyring = keyring_of(project.tenant_id)
        rows = usable_runners(project.id, standing.member).select_related("owner__user").order_by("id")
        shown = sorted((show_runner(keyring, row) for row in rows), key=lambda runner: runner["name"])
        return page_by_offset(request, shown, RunnerSerializer)

    @extend_schema(operation_id="register_runner", request=NewRunnerSerializer, responses={201: RunnerSerializer})
    def post(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=EXPERIMENT)
        runner = runners.register(request, project, standing.member, read_json_body(request, NewRunnerSerializer))
        return Response(RunnerSerializer(show_runner(keyring_of(project.tenant_id), runner)).data, 201)


class PollView(APIView):
    @extend_schema(operation_id="poll_runner", request=PollSerializer, responses=AssignmentSerializer)
    def post(self, request: Request, runner_id: UUID) -> Response:
        """It answers at once. After a 404, register again."""
        runner, standing = access_runner(request, runner_id)
        if runner.owner_id != standing.member.id:
            raise PermissionDenied("Only the member who started a runner may poll for it.")
        return Response({"launch_code": runners.poll(request, runner, **read_json_body(request, PollSerializer))})


class RunnerView(APIView):
    @extend_schema(operation_id="remove_runner", responses={204: None})
    def delete(self, request: Request, runner_id: UUID) -> Response:
        runner, standing = access_runner(request, runner_id)
        if runner.owner_id != standing.member.id:
            standing.require(MODERATE)
        runners.remove(request, runner)
        return Response(status=204)
