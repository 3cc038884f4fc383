from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from playhead_server.api.bodies import read_query
from playhead_server.api.problems import problem
from playhead_server.conversations.access import access_conversation
from playhead_server.conversations.exports.otlp import TooLargeToExport, export_otlp
from playhead_server.tenancy.roles import READ_PAYLOADS

_PROTOBUF = "application/x-protobuf"


class ExportQuerySerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(["otlp", "otlp-logs"])


class ExportView(APIView):
    """The spans or the log records exactly as they were sent, as one protobuf request."""

    @extend_schema(
        operation_id="export_conversation",
        parameters=[ExportQuerySerializer],
        responses={(200, _PROTOBUF): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, conversation_id: UUID) -> HttpResponse:
        conversation, _ = access_conversation(request, conversation_id, need=READ_PAYLOADS)
        form = read_query(request, ExportQuerySerializer)["format"]
        try:
            body = export_otlp(conversation, logs=form == "otlp-logs")
        except TooLargeToExport as error:
            return problem(422, str(error))
        disposition = f'attachment; filename="{conversation.id}.{form}.pb"'
        return HttpResponse(body, _PROTOBUF, headers={"Content-Disposition": disposition})
