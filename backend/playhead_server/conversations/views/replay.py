from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_query
from playhead_server.api.paging import PageQuerySerializer, offset_of, page, page_by_offset, page_of
from playhead_server.conversations.access import access_conversation, access_step
from playhead_server.conversations.originals import Originals
from playhead_server.conversations.payloads import event_detail, event_fields
from playhead_server.conversations.serializers import (
    ConversationSerializer,
    EventDetailSerializer,
    EventSerializer,
    TurnSerializer,
)
from playhead_server.conversations.summaries import summarise
from playhead_server.conversations.timeline import page_of_steps, turns_of
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import READ_PAYLOADS, SEE_TIMINGS

MAX_EVENTS_A_PAGE = 20_000


class EventPageQuerySerializer(PageQuerySerializer):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_EVENTS_A_PAGE, default=100)


class ConversationView(APIView):
    @extend_schema(operation_id="get_conversation", responses=ConversationSerializer)
    def get(self, request: Request, conversation_id: UUID) -> Response:
        conversation, standing = access_conversation(request, conversation_id, need=SEE_TIMINGS)
        [summary] = summarise([conversation], standing.keyring())
        return Response(ConversationSerializer(summary).data)


class TurnListView(APIView):
    @extend_schema(operation_id="list_turns", parameters=[PageQuerySerializer], responses=page_of(TurnSerializer))
    def get(self, request: Request, conversation_id: UUID) -> Response:
        conversation, standing = access_conversation(request, conversation_id, need=SEE_TIMINGS)
        return page_by_offset(request, turns_of(conversation), TurnSerializer, keyring=standing.keyring())


class EventListView(APIView):
    @extend_schema(
        operation_id="list_events", parameters=[EventPageQuerySerializer], responses=page_of(EventSerializer)
    )
    def get(self, request: Request, conversation_id: UUID) -> Response:
        conversation, _ = access_conversation(request, conversation_id, need=SEE_TIMINGS)
        query = read_query(request, EventPageQuerySerializer)
        start, limit = offset_of(query), query["limit"]
        steps = page_of_steps(conversation, start, limit + 1)
        cursor = str(start + limit) if len(steps) > limit else None
        return page(request, [event_fields(step) for step in steps[:limit]], cursor)


class EventView(APIView):
    @extend_schema(operation_id="get_event", responses=EventDetailSerializer)
    def get(self, request: Request, conversation_id: UUID, event_id: str) -> Response:
        conversation, _ = access_conversation(request, conversation_id, need=READ_PAYLOADS)
        step = access_step(conversation, event_id)
        return Response(event_detail(step, Originals(keyring_of(conversation.project.tenant_id), [step])))
