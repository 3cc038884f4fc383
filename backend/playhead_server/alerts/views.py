from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.alerts import destinations, rules
from playhead_server.alerts import serializers as shapes
from playhead_server.alerts.access import access_to_manage, room_to_test
from playhead_server.alerts.delivery import send_test
from playhead_server.alerts.models import Destination, Notification, Rule
from playhead_server.api.bodies import read_json_body
from playhead_server.api.origins import origin_of
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import MANAGE_PROJECT, SEE_TIMINGS

_PAGED = [PageQuerySerializer]


class RuleListView(APIView):
    @extend_schema(operation_id="list_alert_rules", parameters=_PAGED, responses=page_of(shapes.AlertRuleSerializer))
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=SEE_TIMINGS)
        found = Rule.objects.filter(project=project).select_related("firing").prefetch_related("destinations")
        return page_by_offset(request, found.order_by("created_at", "id"), shapes.AlertRuleSerializer)

    @extend_schema(
        operation_id="add_alert_rule",
        request=shapes.NewAlertRuleSerializer,
        responses={201: shapes.AlertRuleSerializer},
    )
    def post(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        rule = rules.add_rule(request, project, **read_json_body(request, shapes.NewAlertRuleSerializer))
        return Response(shapes.AlertRuleSerializer(rule).data, 201)


class RuleView(APIView):
    @extend_schema(
        operation_id="edit_alert_rule", request=shapes.AlertRuleChangeSerializer, responses=shapes.AlertRuleSerializer
    )
    def patch(self, request: Request, rule_id: UUID) -> Response:
        rule = access_to_manage(request, Rule, rule_id)
        rule = rules.edit_rule(request, rule, read_json_body(request, shapes.AlertRuleChangeSerializer))
        return Response(shapes.AlertRuleSerializer(rule).data)

    @extend_schema(operation_id="delete_alert_rule", responses={204: None})
    def delete(self, request: Request, rule_id: UUID) -> Response:
        rules.delete_rule(request, access_to_manage(request, Rule, rule_id))
        return Response(status=204)


class DestinationListView(APIView):
    @extend_schema(
        operation_id="list_alert_destinations", parameters=_PAGED, responses=page_of(shapes.AlertDestinationSerializer)
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=SEE_TIMINGS)
        found = Destination.objects.filter(project=project).select_related("project").order_by("created_at", "id")
        is_admin = standing.may(MANAGE_PROJECT)
        return page_by_offset(request, found, shapes.AlertDestinationSerializer, is_admin=is_admin)

    @extend_schema(
        operation_id="add_alert_destination",
        request=shapes.NewAlertDestinationSerializer,
        responses={201: shapes.AddedAlertDestinationSerializer},
    )
    def post(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        sent = read_json_body(request, shapes.NewAlertDestinationSerializer)
        added, secret = destinations.add_destination(request, project, origin=origin_of(request), **sent)
        context = {"is_admin": True, "secret": secret}
        return Response(shapes.AddedAlertDestinationSerializer(added, context=context).data, 201)


class DestinationView(APIView):
    @extend_schema(
        operation_id="edit_alert_destination",
        request=shapes.AlertDestinationChangeSerializer,
        responses=shapes.AlertDestinationSerializer,
    )
    def patch(self, request: Request, destination_id: UUID) -> Response:
        destination = access_to_manage(request, Destination, destination_id)
        sent = read_json_body(request, shapes.AlertDestinationChangeSerializer)
        edited = destinations.edit_destination(request, destination, sent, origin=origin_of(request))
        return Response(shapes.AlertDestinationSerializer(edited, context={"is_admin": True}).data)

    @extend_schema(operation_id="delete_alert_destination", responses={204: None})
    def delete(self, request: Request, destination_id: UUID) -> Response:
        destinations.delete_destination(request, access_to_manage(request, Destination, destination_id))
        return Response(status=204)


class DestinationTestView(APIView):
    @extend_schema(operation_id="test_alert_destination", request=None, responses=shapes.AlertTestSerializer)
    def post(self, request: Request, destination_id: UUID) -> Response:
        destination = access_to_manage(request, Destination, destination_id)
        with room_to_test(destination.project.tenant_id):
            error = send_test(destination)
        return Response({"delivered": error is None, "error": error})


class HistoryView(APIView):
    """The newest first."""

    @extend_schema(
        operation_id="list_alert_history", parameters=_PAGED, responses=page_of(shapes.AlertNotificationSerializer)
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=SEE_TIMINGS)
        found = Notification.objects.filter(project=project).prefetch_related("deliveries").order_by("-id")
        return page_by_offset(request, found, shapes.AlertNotificationSerializer)
