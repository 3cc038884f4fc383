from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import BAD_CURSOR, PageQuerySerializer, page
from playhead_server.conversations.filters import Position
from playhead_server.conversations.search.pages import content_filters, list_page
from playhead_server.conversations.search.serializers import ConversationQuerySerializer
from playhead_server.conversations.serializers import ListedConversationSerializer
from playhead_server.tenancy.access import Standing, access_project
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_reading
from playhead_server.tenancy.models import Project
from playhead_server.tenancy.roles import SEE_TIMINGS


class UnsearchedSerializer(serializers.Serializer[Any]):
    """Conversations that might match, but whose payloads could not be read."""

    conversations = serializers.IntegerField()
    cause = serializers.CharField()


_PAGE = inline_serializer(
    "ConversationPage",
    {
        "results": ListedConversationSerializer(many=True),
        "next": serializers.CharField(allow_null=True),
        "unsearched": UnsearchedSerializer(many=True),
    },
)


class ConversationAddressSerializer(ConversationQuerySerializer):
    attribute = None  # type: ignore[assignment]


class ConversationListView(APIView):
    @extend_schema(
        operation_id="list_conversations",
        parameters=[ConversationAddressSerializer],
        responses=_PAGE,
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=SEE_TIMINGS)
        return _conversations(request, project, standing, read_query(request, ConversationAddressSerializer))


class ConversationSearchView(APIView):
    """The list, with its filters in the body, which keeps them out of proxies' logs.

    For the next page, post the same body to `next`.
    """

    @extend_schema(
        operation_id="search_conversations",
        parameters=[PageQuerySerializer],
        request=ConversationQuerySerializer,
        responses=_PAGE,
    )
    def post(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=SEE_TIMINGS)
        paging = read_query(request, PageQuerySerializer)
        in_address = {name: paging[name] for name in request.query_params}
        return _conversations(
            request, project, standing, read_json_body(request, ConversationQuerySerializer) | in_address
        )


def _conversations(request: Request, project: Project, standing: Standing, query: dict[str, Any]) -> Response:
    searched_by = content_filters(query, standing)
    after = _position(query.get("cursor"))
    summaries, reached, unsearched = list_page(project, standing.keyring(), query, after, query["limit"])
    if searched_by:
        found = sorted(str(summary.row.id) for summary in summaries)
        record_reading(request, project, Action.PROJECT_SEARCHED, project.id, by=searched_by, conversation_ids=found)
    cursor = None if reached is None else f"{reached[0]:x}.{reached[1].hex}"
    left_out = [{"conversations": count, "cause": cause} for cause, count in unsearched.items()]
    return page(request, ListedConversationSerializer(summaries, many=True).data, cursor, unsearched=left_out)


def _position(cursor: str | None) -> Position | None:
    if cursor is None:
        return None
    try:
        end_ns, conversation_id = cursor.split(".")
        return min(abs(int(end_ns, 16)), 2**63 - 1), UUID(conversation_id)
    except ValueError:
        raise exceptions.ParseError(BAD_CURSOR) from None
