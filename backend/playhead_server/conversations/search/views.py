from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.rendering import saved_as
from playhead_server.conversations.search.pages import content_filters
from playhead_server.conversations.search.serializers import ConversationQuerySerializer
from playhead_server.conversations.search.spreadsheet import write_csv
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.roles import SEE_TIMINGS


class ConversationCsvView(APIView):
    """The whole list as a CSV file, whatever `limit` and `cursor` say.

    If a limit cut it short, the header `Playhead-Truncated` names that limit, and so does the file's last line.
    """

    @extend_schema(
        operation_id="export_conversations_csv",
        request=ConversationQuerySerializer,
        responses={(200, "text/csv"): OpenApiTypes.BINARY},
    )
    def post(self, request: Request, project_id: UUID) -> HttpResponse:
        project, standing = access_project(request, project_id, need=SEE_TIMINGS)
        filters = read_json_body(request, ConversationQuerySerializer)
        searched_by = content_filters(filters, standing)
        body, written, cut = write_csv(project, standing.keyring(), filters)
        record(request, project, Action.PROJECT_EXPORTED, project.id, by=searched_by, conversation_ids=written)
        headers = saved_as("conversations.csv")
        if cut:
            headers["Playhead-Truncated"] = cut
        return HttpResponse(body, "text/csv; charset=utf-8", headers=headers)
