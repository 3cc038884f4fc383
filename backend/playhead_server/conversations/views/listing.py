from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.fields import FiniteFloatField, FreeTextField, NanosecondTimeField
from playhead_server.api.paging import BAD_CURSOR, PageQuerySerializer, page, page_of
from playhead_server.conversations.filters import CONTENT_FILTERS, SCORE_BOUNDS, Position, find_conversations
from playhead_server.conversations.readings import MAX_DURATION_NS
from playhead_server.conversations.summaries import summarise
from playhead_server.conversations.views.serializers import KINDS, STATUSES, ConversationSerializer
from playhead_server.tenancy.access import Standing, access_project
from playhead_server.tenancy.models import Project
from playhead_server.tenancy.roles import READ_PAYLOADS, SEE_TIMINGS


class ConversationQuerySerializer(PageQuerySerializer):
    """`from`, `to`, `kind`, `name`, `status` and `min_duration_ms` must all match one event."""

    external_id = FreeTextField(required=False)
    user_id = FreeTextField(required=False)
    trace_id = serializers.RegexField(
        r"^[0-9a-fA-F]{32}$", required=False, error_messages={"invalid": "A trace id is 32 hex digits."}
    )
    to = NanosecondTimeField(required=False)
    kind = serializers.ChoiceField(KINDS, required=False)
    name = FreeTextField(required=False)
    status = serializers.ChoiceField(STATUSES, required=False)
    min_duration_ms = FiniteFloatField(min_value=0, max_value=MAX_DURATION_NS // 10**6, required=False)
    tag = FreeTextField(required=False)
    score = FreeTextField(required=False, help_text="The name of a score that the conversation or a step of it has.")
    min_score = FiniteFloatField(required=False, help_text="The least value of that score, included.")
    max_score = FiniteFloatField(required=False, help_text="Its greatest value, included.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "score" not in attrs and attrs.keys() & SCORE_BOUNDS.keys():
            raise serializers.ValidationError("min_score and max_score need `score`, the name of the score.")
        return attrs

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": NanosecondTimeField(required=False)}


class ConversationListView(APIView):
    @extend_schema(
        operation_id="list_conversations",
        parameters=[ConversationQuerySerializer],
        responses=page_of(ConversationSerializer),
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=SEE_TIMINGS)
        return _conversations(request, project, standing, read_query(request, ConversationQuerySerializer))


class ConversationSearchView(APIView):
    """The list, with its filters in the body, which keeps them out of proxies' logs.

    For the next page, post the same body to `next`.
    """

    @extend_schema(
        operation_id="search_conversations",
        parameters=[PageQuerySerializer],
        request=ConversationQuerySerializer,
        responses=page_of(ConversationSerializer),
    )
    def post(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=SEE_TIMINGS)
        paging = read_query(request, PageQuerySerializer)
        in_address = {name: paging[name] for name in request.query_params}
        return _conversations(
            request, project, standing, read_json_body(request, ConversationQuerySerializer) | in_address
        )


def _conversations(request: Request, project: Project, standing: Standing, query: dict[str, Any]) -> Response:
    if any(name in query for name in CONTENT_FILTERS):
        standing.require(READ_PAYLOADS)
    limit = query["limit"]
    found = list(find_conversations(project, query, _position(query.get("cursor")))[: limit + 1])
    cursor = f"{found[limit - 1].end_ns:x}.{found[limit - 1].id.hex}" if len(found) > limit else None
    summaries = summarise(found[:limit], standing.keyring())
    return page(request, ConversationSerializer(summaries, many=True).data, cursor)


def _position(cursor: str | None) -> Position | None:
    if cursor is None:
        return None
    try:
        end_ns, conversation_id = cursor.split(".")
        return min(abs(int(end_ns, 16)), 2**63 - 1), UUID(conversation_id)
    except ValueError:
        raise exceptions.ParseError(BAD_CURSOR) from None
