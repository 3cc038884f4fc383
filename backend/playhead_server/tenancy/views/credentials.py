from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import access_project, access_tenant
from playhead_server.tenancy.credentials import create_api_token, create_ingest_key, revoke
from playhead_server.tenancy.models import MAX_NAME_LENGTH, ApiToken, IngestKey
from playhead_server.tenancy.roles import MANAGE_CREDENTIALS, Role


class IngestKeySerializer(serializers.Serializer[Any]):
    id = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    hint = serializers.CharField(read_only=True, help_text="The secret's first characters.")
    created_at = serializers.DateTimeField(read_only=True)


class NewIngestKeySerializer(IngestKeySerializer):
    key = serializers.CharField(read_only=True, help_text="Shown this once.")


class ApiTokenSerializer(IngestKeySerializer):
    role = serializers.ChoiceField(Role.choices)


class NewApiTokenSerializer(ApiTokenSerializer):
    token = serializers.CharField(read_only=True, help_text="Shown this once.")


class IngestKeyListView(APIView):
    @extend_schema(operation_id="list_keys", parameters=[PageQuerySerializer], responses=page_of(IngestKeySerializer))
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_CREDENTIALS)
        keys = project.ingest_keys.filter(revoked_at=None).order_by("created_at", "id")
        return page_by_offset(request, keys, IngestKeySerializer)

    @extend_schema(operation_id="create_key", request=IngestKeySerializer, responses={201: NewIngestKeySerializer})
    def post(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_CREDENTIALS)
        key, secret = create_ingest_key(project, read_json_body(request, IngestKeySerializer)["name"])
        return Response({**IngestKeySerializer(key).data, "key": secret}, status=201)


class IngestKeyView(APIView):
    @extend_schema(operation_id="revoke_key", responses={204: None})
    def delete(self, request: Request, key_id: UUID) -> Response:
        key = get_object_or_404(IngestKey, id=key_id, revoked_at=None)
        access_project(request, key.project_id, need=MANAGE_CREDENTIALS)
        revoke(key)
        return Response(status=204)


class ApiTokenListView(APIView):
    @extend_schema(operation_id="list_tokens", parameters=[PageQuerySerializer], responses=page_of(ApiTokenSerializer))
    def get(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=MANAGE_CREDENTIALS)
        tokens = ApiToken.objects.filter(member__tenant_id=tenant_id, revoked_at=None).order_by("created_at", "id")
        return page_by_offset(request, tokens, ApiTokenSerializer)

    @extend_schema(operation_id="create_token", request=ApiTokenSerializer, responses={201: NewApiTokenSerializer})
    def post(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=MANAGE_CREDENTIALS)
        wanted = read_json_body(request, ApiTokenSerializer)
        standing.require(Role(wanted["role"]))
        token, secret = create_api_token(standing.member, wanted["name"], Role(wanted["role"]))
        return Response({**ApiTokenSerializer(token).data, "token": secret}, status=201)


class ApiTokenView(APIView):
    @extend_schema(operation_id="revoke_token", responses={204: None})
    def delete(self, request: Request, token_id: UUID) -> Response:
        token = get_object_or_404(ApiToken, id=token_id, revoked_at=None)
        access_tenant(request, token.member.tenant_id, need=MANAGE_CREDENTIALS).require(Role(token.role))
        revoke(token)
        return Response(status=204)
