from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_query
from playhead_server.api.paging import PageQuerySerializer, offset_of, page, page_by_offset, page_of
from playhead_server.conversations import ids
from playhead_server.conversations.access import access_conversation
from playhead_server.conversations.payloads import read_payload
from playhead_server.conversations.summaries import summarise
from playhead_server.conversations.timeline import find_step, steps_of, turns_of
from playhead_server.conversations.views.serializers import (
    ConversationSerializer,
    EventDetailSerializer,
    EventSerializer,
    PayloadSerializer,
    TurnSerializer,
)
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import READ_PAYLOADS, SEE_TIMINGS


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
    @extend_schema(operation_id="list_events", parameters=[PageQuerySerializer], responses=page_of(EventSerializer))
    def get(self, request: Request, conversation_id: UUID) -> Response:
        conversation, _ = access_conversation(request, conversation_id, need=SEE_TIMINGS)
        query = read_query(request, PageQuerySerializer)
        start, limit = offset_of(query), query["limit"]
        steps = steps_of(conversation, start, limit + 1)
        cursor = str(start + limit) if len(steps) > limit else None
        return page(request, EventSerializer(steps[:limit], many=True).data, cursor)


class EventView(APIView):
    @extend_schema(operation_id="get_event", responses=EventDetailSerializer)
    def get(self, request: Request, conversation_id: UUID, event_id: str) -> Response:
        conversation, _ = access_conversation(request, conversation_id, need=READ_PAYLOADS)
        if (wanted := ids.split_event_id(event_id)) is None:
            raise Http404
        trace_id, span_id = wanted
        keyring = keyring_of(conversation.project.tenant_id)
        step = find_step(conversation, ids.trace_key(keyring, conversation.project_id, trace_id), span_id)
        if step is None:
            raise Http404
        return Response({**EventSerializer(step).data, **PayloadSerializer(read_payload(keyring, step)).data})
