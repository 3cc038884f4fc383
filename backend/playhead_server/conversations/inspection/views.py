from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import PageQuerySerializer, offset_of, page, page_of, slice_of
from playhead_server.conversations.access import access_conversation, access_step
from playhead_server.conversations.inspection import serializers
from playhead_server.conversations.inspection.chat import chat_of
from playhead_server.conversations.inspection.context import context_of
from playhead_server.conversations.inspection.find import Search
from playhead_server.conversations.inspection.findings import findings_of
from playhead_server.conversations.inspection.links import links_of
from playhead_server.conversations.inspection.replay import Replay
from playhead_server.conversations.losses import describe_loss
from playhead_server.conversations.models import Conversation
from playhead_server.conversations.timeline import Step, steps_in, turns_of
from playhead_server.crypto.keyring import Keyring
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_reading
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import READ_PAYLOADS


def _open(request: Request, conversation_id: UUID) -> tuple[Conversation, Keyring]:
    conversation, _ = access_conversation(request, conversation_id, need=READ_PAYLOADS)
    return conversation, keyring_of(conversation.project.tenant_id)


def _loss_of(step: Step) -> dict[str, Any]:
    return {"payload_loss": describe_loss(step.trace.payload_loss)}


class ContextView(APIView):
    """What a model call was sent, by source, and how that differs from the call before."""

    @extend_schema(operation_id="get_context", responses=serializers.ContextSerializer)
    def get(self, request: Request, conversation_id: UUID, event_id: str) -> Response:
        conversation, keyring = _open(request, conversation_id)
        step = access_step(conversation, event_id)
        return Response(context_of(Replay.of(conversation, keyring), step) | _loss_of(step))


class LinksView(APIView):
    @extend_schema(operation_id="get_links", responses=serializers.LinksSerializer)
    def get(self, request: Request, conversation_id: UUID, event_id: str) -> Response:
        conversation, keyring = _open(request, conversation_id)
        step = access_step(conversation, event_id)
        return Response(links_of(conversation, keyring, step) | _loss_of(step))


class FindingsView(APIView):
    @extend_schema(operation_id="list_findings", responses=serializers.FindingsSerializer)
    def get(self, request: Request, conversation_id: UUID) -> Response:
        return Response(findings_of(Replay.of(*_open(request, conversation_id))))


class ChatView(APIView):
    """Each turn as the end user saw it."""

    @extend_schema(
        operation_id="list_chat", parameters=[PageQuerySerializer], responses=page_of(serializers.ChatTurnSerializer)
    )
    def get(self, request: Request, conversation_id: UUID) -> Response:
        conversation, keyring = _open(request, conversation_id)
        turns, cursor = slice_of(turns_of(conversation), read_query(request, PageQuerySerializer))
        return page(request, list(chat_of(Replay(keyring, steps_in(turns)))), cursor)


class FindView(APIView):
    """The steps that hold a text, in replay order. For the next page, post the same body to `next`."""

    @extend_schema(
        operation_id="find_in_conversation",
        parameters=[PageQuerySerializer],
        request=serializers.FindSerializer,
        responses=page_of(serializers.HitSerializer),
    )
    def post(self, request: Request, conversation_id: UUID) -> Response:
        conversation, keyring = _open(request, conversation_id)
        query = read_query(request, PageQuerySerializer)
        text = read_json_body(request, serializers.FindSerializer)["text"]
        record_reading(request, conversation.project, Action.CONVERSATION_SEARCHED, conversation.id)
        hits, position = Search(Replay.of(conversation, keyring), text).page(offset_of(query), query["limit"])
        return page(request, hits, None if position is None else str(position))
