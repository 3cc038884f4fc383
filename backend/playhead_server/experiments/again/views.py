from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.api.waiting import AwaitedResponse
from playhead_server.conversations.access import access_conversation, access_step
from playhead_server.experiments.again import actions, serializers
from playhead_server.experiments.again.drafts import Draft, edited
from playhead_server.experiments.again.limits import MAX_BODY_BYTES, MAX_TRIES
from playhead_server.experiments.again.outcomes import showable
from playhead_server.experiments.again.recorded import RecordedCall
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import EXPERIMENT, READ_PAYLOADS


class UpstreamListView(APIView):
    @extend_schema(
        operation_id="list_upstreams",
        parameters=[PageQuerySerializer],
        responses=page_of(serializers.UpstreamSerializer),
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        access_project(request, project_id, need=EXPERIMENT)
        return page_by_offset(request, list(settings.GATEWAY_UPSTREAMS.values()), serializers.UpstreamSerializer)


class AgainView(APIView):
    @extend_schema(
        operation_id="get_call_to_send_again",
        parameters=[serializers.AgainQuerySerializer],
        responses=serializers.AgainDraftSerializer,
    )
    def get(self, request: Request, conversation_id: UUID, event_id: str) -> Response:
        conversation, _ = access_conversation(request, conversation_id, need=READ_PAYLOADS)
        call = actions.call_at(conversation, access_step(conversation, event_id))
        draft = actions.ready(call.draft, read_query(request, serializers.AgainQuerySerializer).get("api"))
        return Response(_described(call, draft) | {"request": draft.request, "max_tries": MAX_TRIES})

    @extend_schema(
        operation_id="send_call_again",
        request=serializers.SendAgainSerializer,
        responses=serializers.SentAgainSerializer,
    )
    def post(self, request: Request, conversation_id: UUID, event_id: str) -> HttpResponseBase:
        conversation, _ = access_conversation(request, conversation_id, need=EXPERIMENT)
        call = actions.call_at(conversation, access_step(conversation, event_id))
        asked = read_json_body(request, serializers.SendAgainSerializer, limit=MAX_BODY_BYTES)
        draft = actions.ready(edited(call.draft, asked.get("input"), asked.get("model")), asked.get("api"))
        outgoing = actions.outgoing_of(draft, asked["upstream"], asked["key"])
        tries = actions.send_again(request, conversation, call, outgoing, asked["tries"])
        described = _described(call, draft)
        return AwaitedResponse(lambda seconds: (found := tries.outcomes(seconds)) and described | {"tries": found})


def _described(call: RecordedCall, draft: Draft) -> dict[str, Any]:
    recorded = call.answer and showable(call.answer)
    return {"api": draft.api, "is_reconstructed": call.is_reconstructed, "notes": draft.notes, "recorded": recorded}
