"""For the supervisor of one run. Its credential says which."""

from typing import cast
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.conversations.exports.limits import require_exportable
from playhead_server.conversations.exports.recording import export_json
from playhead_server.conversations.models import Conversation
from playhead_server.experiments import pausing, running
from playhead_server.experiments.arming import audit
from playhead_server.experiments.credentials import LaunchAuthentication, LaunchOrRunAuthentication, RunAuthentication
from playhead_server.experiments.limits import MAX_VALUES_BYTES
from playhead_server.experiments.models import Experiment, Pause, Status
from playhead_server.experiments.serializers import (
    ExperimentSerializer,
    FinishSerializer,
    LaunchSerializer,
    PausedCallSerializer,
    PauseSerializer,
)
from playhead_server.experiments.showing import show_experiment, show_pause
from playhead_server.experiments.views.experiments import answer_with
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.keyrings import keyring_of


def _own(request: Request) -> Experiment:
    return cast(Experiment, request.auth)


class OwnExperimentView(APIView):
    authentication_classes = [LaunchOrRunAuthentication]

    @extend_schema(operation_id="get_run_experiment", responses=ExperimentSerializer)
    def get(self, request: Request) -> Response:
        return answer_with(_own(request))


class RecordingView(APIView):
    authentication_classes = [LaunchOrRunAuthentication]

    @extend_schema(operation_id="get_run_recording", responses={(200, "application/json"): OpenApiTypes.OBJECT})
    def get(self, request: Request) -> HttpResponse:
        """The parent's JSON export, until the run ends."""
        experiment = _own(request)
        running.require(experiment, Status.ARMED, Status.RUNNING)
        parent = get_object_or_404(Conversation, id=experiment.branch.parent_id)
        require_exportable(parent)
        body = export_json(parent)
        audit(request, experiment, Action.CONVERSATION_EXPORTED, format="json")
        return HttpResponse(body, "application/json")


class LaunchView(APIView):
    authentication_classes = [LaunchAuthentication]

    @extend_schema(operation_id="launch_run", request=None, responses=LaunchSerializer)
    def post(self, request: Request) -> Response:
        """Spends the launch code."""
        experiment, token = running.launch(request, _own(request))
        launched = {
            "run_token": token,
            "branch_name": experiment.branch_name,
            "taken_trace_ids": running.taken_trace_ids(experiment),
            "experiment": show_experiment(keyring_of(experiment.project.tenant_id), experiment),
        }
        return Response(LaunchSerializer(launched).data)


class _RunView(APIView):
    authentication_classes = [RunAuthentication]
    # A busy API must not stop a run.
    throttle_classes = ()


class CheckInView(_RunView):
    @extend_schema(operation_id="check_in", request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """409, with the reason, once the run must stop."""
        running.check_in(_own(request))
        return Response(status=204)


class OwnPauseView(_RunView):
    @extend_schema(operation_id="pause_run", request=PausedCallSerializer, responses=PauseSerializer)
    def put(self, request: Request, pause_id: UUID) -> Response:
        running.check_in(experiment := _own(request))
        call = read_json_body(request, PausedCallSerializer, MAX_VALUES_BYTES)
        return self._answer(experiment, pausing.pause(experiment, pause_id, call))

    @extend_schema(operation_id="get_run_pause", responses=PauseSerializer)
    def get(self, request: Request, pause_id: UUID) -> Response:
        """It counts as a check-in."""
        running.check_in(experiment := _own(request))
        return self._answer(experiment, get_object_or_404(pausing.pauses_of(experiment), id=pause_id))

    def _answer(self, experiment: Experiment, pause: Pause) -> Response:
        return Response(PauseSerializer(show_pause(keyring_of(experiment.project.tenant_id), pause)).data)


class FinishView(_RunView):
    @extend_schema(operation_id="finish_run", request=FinishSerializer, responses=ExperimentSerializer)
    def post(self, request: Request) -> Response:
        """One that was cancelled or lost keeps that status."""
        return answer_with(running.finish(_own(request), **read_json_body(request, FinishSerializer)))
