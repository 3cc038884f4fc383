"""For members and their tokens."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import PageQuerySerializer, offset_of, page, page_of, slice_of
from playhead_server.conversations.access import access_conversation
from playhead_server.experiments import arming, pausing
from playhead_server.experiments.access import access_experiment, access_pause
from playhead_server.experiments.limits import MAX_VALUES_BYTES
from playhead_server.experiments.models import Experiment, Purpose
from playhead_server.experiments.serializers import (
    ArmedExperimentSerializer,
    DecisionSerializer,
    ExperimentChangeSerializer,
    ExperimentSerializer,
    PauseSerializer,
    PlanSerializer,
)
from playhead_server.experiments.showing import experiments, show_experiment, show_experiments, show_pause
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import EXPERIMENT, READ_PAYLOADS


def answer_with(experiment: Experiment) -> Response:
    return Response(ExperimentSerializer(show_experiment(keyring_of(experiment.project.tenant_id), experiment)).data)


class ExperimentListView(APIView):
    @extend_schema(
        operation_id="list_experiments", parameters=[PageQuerySerializer], responses=page_of(ExperimentSerializer)
    )
    def get(self, request: Request, conversation_id: UUID) -> Response:
        """The oldest first. Regression runs are listed only with their failure."""
        parent, standing = access_conversation(request, conversation_id, need=READ_PAYLOADS)
        rows = experiments().filter(branch__parent_id=parent.id).exclude(purpose=Purpose.REGRESSION)
        found, cursor = slice_of(rows.order_by("created_at", "id"), read_query(request, PageQuerySerializer))
        shown = show_experiments(keyring_of(standing.member.tenant_id), found)
        return page(request, ExperimentSerializer(shown, many=True).data, cursor)

    @extend_schema(operation_id="arm_experiment", request=PlanSerializer, responses={201: ArmedExperimentSerializer})
    def post(self, request: Request, conversation_id: UUID) -> Response:
        """It runs once, and makes one branch."""
        parent, standing = access_conversation(request, conversation_id, need=EXPERIMENT)
        plan = read_json_body(request, PlanSerializer, MAX_VALUES_BYTES)
        experiment, code = arming.arm(request, parent, standing.member, plan)
        shown = show_experiment(keyring_of(standing.member.tenant_id), experiment)
        return Response(ArmedExperimentSerializer(shown | {"launch_code": code}).data, 201)


class ExperimentView(APIView):
    @extend_schema(operation_id="get_experiment", responses=ExperimentSerializer)
    def get(self, request: Request, experiment_id: UUID) -> Response:
        return answer_with(access_experiment(request, experiment_id, need=READ_PAYLOADS)[0])

    @extend_schema(operation_id="rename_experiment", request=ExperimentChangeSerializer, responses=ExperimentSerializer)
    def patch(self, request: Request, experiment_id: UUID) -> Response:
        experiment, _ = access_experiment(request, experiment_id, need=EXPERIMENT)
        return answer_with(arming.rename(request, experiment, **read_json_body(request, ExperimentChangeSerializer)))


class CancelView(APIView):
    @extend_schema(operation_id="cancel_experiment", request=None, responses=ExperimentSerializer)
    def post(self, request: Request, experiment_id: UUID) -> Response:
        experiment, _ = access_experiment(request, experiment_id, need=EXPERIMENT)
        return answer_with(arming.cancel(request, experiment))


class PauseListView(APIView):
    @extend_schema(operation_id="list_pauses", parameters=[PageQuerySerializer], responses=page_of(PauseSerializer))
    def get(self, request: Request, experiment_id: UUID) -> Response:
        """The oldest first. A page ends early where their values are large."""
        experiment, standing = access_experiment(request, experiment_id, need=READ_PAYLOADS)
        query, keyring = read_query(request, PageQuerySerializer), keyring_of(standing.member.tenant_id)
        start = offset_of(query)
        found, has_more = pausing.page_of_pauses(experiment, start, query["limit"])
        shown = PauseSerializer([show_pause(keyring, pause) for pause in found], many=True).data
        return page(request, shown, str(start + len(found)) if has_more else None)


class DecisionView(APIView):
    @extend_schema(operation_id="decide_pause", request=DecisionSerializer, responses=PauseSerializer)
    def post(self, request: Request, pause_id: UUID) -> Response:
        pause, standing = access_pause(request, pause_id)
        decision = read_json_body(request, DecisionSerializer, MAX_VALUES_BYTES)
        pause = pausing.decide(request, pause, standing.member, decision)
        return Response(PauseSerializer(show_pause(keyring_of(standing.member.tenant_id), pause)).data)
