from typing import Any
from uuid import UUID

from django.http import HttpResponseBase, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.fields import FreeTextField
from playhead_server.api.problems import problem
from playhead_server.api.rendering import saved_as
from playhead_server.conversations.ids import end_user_key
from playhead_server.lifecycle.end_users.archive import zipped
from playhead_server.lifecycle.end_users.exporting import conversations_of, export_files
from playhead_server.tenancy.access import access_tenant
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import ERASE


class EndUserExportSerializer(serializers.Serializer[Any]):
    user_id = FreeTextField()


class EndUserExportView(APIView):
    """A zip file of every conversation that the end user took part in. Its manifest.json names what is missing."""

    @extend_schema(
        operation_id="export_end_user",
        request=EndUserExportSerializer,
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def post(self, request: Request, tenant_id: UUID) -> HttpResponseBase:
        access_tenant(request, tenant_id, need=ERASE)
        user_id = read_json_body(request, EndUserExportSerializer)["user_id"]
        if not (conversation_ids := conversations_of(tenant_id, user_id)):
            return problem(404, "No conversation of this tenant names that end user. The id must match exactly.")
        key = end_user_key(keyring_of(tenant_id), user_id)
        record(request, tenant_id, Action.END_USER_EXPORTED, key, conversation_ids=list(map(str, conversation_ids)))
        return StreamingHttpResponse(
            zipped(export_files(tenant_id, user_id, conversation_ids)),
            content_type="application/zip",
            headers=saved_as("end-user.zip"),
        )
