from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import page, page_of, slice_of
from playhead_server.conversations.access import access_conversation
from playhead_server.conversations.keeps import actions
from playhead_server.conversations.keeps.models import Keep, KeepKind
from playhead_server.conversations.keeps.serializers import HoldQuerySerializer, HoldSerializer, NewHoldSerializer
from playhead_server.conversations.keeps.showing import show_holds
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import ANNOTATE, MANAGE_PROJECT


class PinView(APIView):
    """A pin keeps the conversation, with its payloads, past retention. It does not keep it from erasure."""

    @extend_schema(operation_id="pin_conversation", request=None, responses={204: None})
    def put(self, request: Request, conversation_id: UUID) -> Response:
        conversation, standing = access_conversation(request, conversation_id, need=ANNOTATE)
        actions.pin(request, conversation, standing.member)
        return Response(status=204)

    @extend_schema(operation_id="unpin_conversation", responses={204: None})
    def delete(self, request: Request, conversation_id: UUID) -> Response:
        conversation, _ = access_conversation(request, conversation_id, need=ANNOTATE)
        actions.unpin(request, conversation)
        return Response(status=204)


class NewHoldView(APIView):
    @extend_schema(operation_id="place_hold", request=NewHoldSerializer, responses={201: HoldSerializer})
    def post(self, request: Request, conversation_id: UUID) -> Response:
        """A legal hold keeps the conversation from retention, selective recording and erasure."""
        conversation, standing = access_conversation(request, conversation_id, need=MANAGE_PROJECT)
        hold = actions.place_hold(request, conversation, standing.member, **read_json_body(request, NewHoldSerializer))
        return Response(HoldSerializer(show_holds(standing.member.tenant_id, [hold])[0]).data, 201)


class HoldListView(APIView):
    @extend_schema(operation_id="list_holds", parameters=[HoldQuerySerializer], responses=page_of(HoldSerializer))
    def get(self, request: Request, project_id: UUID) -> Response:
        """The newest first."""
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        query = read_query(request, HoldQuerySerializer)
        holds = Keep.objects.filter(project=project, kind=KeepKind.HOLD).order_by("-created_at", "id")
        if "conversation_id" in query:
            holds = holds.filter(conversation_id=query["conversation_id"])
        found, cursor = slice_of(holds, query)
        return page(request, HoldSerializer(show_holds(project.tenant_id, found), many=True).data, cursor)


class HoldView(APIView):
    @extend_schema(operation_id="release_hold", responses={204: None})
    def delete(self, request: Request, hold_id: UUID) -> Response:
        hold = get_object_or_404(Keep, id=hold_id, kind=KeepKind.HOLD)
        hold.project, _ = access_project(request, hold.project_id, need=MANAGE_PROJECT)
        actions.release_hold(request, hold)
        return Response(status=204)
