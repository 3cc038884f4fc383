from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import transaction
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
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member
from playhead_server.tenancy.roles import ANNOTATE, MANAGE_PROJECT


class PinView(APIView):
    """A pin keeps the conversation, with its payloads, past retention. It does not keep it from erasure."""

    @extend_schema(operation_id="pin_conversation", request=None, responses={204: None})
    def put(self, request: Request, conversation_id: UUID) -> Response:
        conversation, standing = access_conversation(request, conversation_id, need=ANNOTATE)
        with transaction.atomic():
            actions.pin(conversation, standing.member)
            record(request, conversation.project, Action.CONVERSATION_PINNED, conversation.id)
        return Response(status=204)

    @extend_schema(operation_id="unpin_conversation", responses={204: None})
    def delete(self, request: Request, conversation_id: UUID) -> Response:
        conversation, _ = access_conversation(request, conversation_id, need=ANNOTATE)
        with transaction.atomic():
            actions.unpin(conversation)
            record(request, conversation.project, Action.CONVERSATION_UNPINNED, conversation.id)
        return Response(status=204)


class NewHoldView(APIView):
    @extend_schema(operation_id="place_hold", request=NewHoldSerializer, responses={201: HoldSerializer})
    def post(self, request: Request, conversation_id: UUID) -> Response:
        """A legal hold keeps the conversation from retention, selective recording and erasure."""
        conversation, standing = access_conversation(request, conversation_id, need=MANAGE_PROJECT)
        sent = read_json_body(request, NewHoldSerializer)
        with transaction.atomic():
            hold = actions.place_hold(conversation, standing.member, **sent)
            record(request, conversation.project, Action.HOLD_PLACED, hold.conversation_id, hold_id=str(hold.id))
        return Response(HoldSerializer(_show(standing.member.tenant_id, [hold])[0]).data, 201)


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
        return page(request, HoldSerializer(_show(project.tenant_id, found), many=True).data, cursor)


class HoldView(APIView):
    @extend_schema(operation_id="release_hold", responses={204: None})
    def delete(self, request: Request, hold_id: UUID) -> Response:
        hold = get_object_or_404(Keep, id=hold_id, kind=KeepKind.HOLD)
        project, _ = access_project(request, hold.project_id, need=MANAGE_PROJECT)
        with transaction.atomic():
            actions.release_hold(hold)
            record(request, project, Action.HOLD_RELEASED, hold.conversation_id, hold_id=str(hold_id))
        return Response(status=204)


def _show(tenant_id: UUID, holds: Sequence[Keep]) -> list[dict[str, Any]]:
    keyring = keyring_of(tenant_id)
    authors = Member.objects.filter(id__in={hold.author_id for hold in holds})
    emails: dict[UUID | None, str] = dict(authors.values_list("id", "user__email"))
    # By name, since removal is built on this package.
    tombstones = apps.get_model("removal.Tombstone")._default_manager
    awaited = set(tombstones.filter(key__in={hold.conversation_id for hold in holds}).values_list("key", flat=True))
    return [
        {
            "id": hold.id,
            "conversation_id": hold.conversation_id,
            "reason": actions.reason_of(keyring, hold),
            "author": emails.get(hold.author_id),
            "created_at": hold.created_at,
            "is_erasure_waiting": hold.conversation_id in awaited,
        }
        for hold in holds
    ]
