from datetime import datetime
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import access_project, access_tenant
from playhead_server.tenancy.credentials import create_api_token, create_ingest_key, revoke
from playhead_server.tenancy.models import MAX_NAME_LENGTH, ApiToken, IngestKey, Project
from playhead_server.tenancy.roles import MANAGE_PROJECT, MANAGE_TENANT, Role


class _CredentialSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    hint = serializers.CharField(read_only=True, help_text="The secret's first characters.")
    created_at = serializers.DateTimeField(read_only=True)
    expires_at = serializers.DateTimeField(allow_null=True, default=None, help_text="Null is never.")
    last_used_at = serializers.DateTimeField(read_only=True, allow_null=True, help_text="To within a minute.")

    def validate_expires_at(self, expires_at: datetime | None) -> datetime | None:
        if expires_at and expires_at <= timezone.now():
            raise serializers.ValidationError("That time has passed.")
        return expires_at


class IngestKeySerializer(_CredentialSerializer):
    role = serializers.CharField(read_only=True, default="ingest", help_text="Always `ingest`: it can only send.")


class NewIngestKeySerializer(IngestKeySerializer):
    key = serializers.CharField(read_only=True, help_text="Shown this once.")


class ApiTokenSerializer(_CredentialSerializer):
    role = serializers.ChoiceField(Role.choices)
    project_id = serializers.UUIDField(allow_null=True, default=None, help_text="Limits it to that project.")
    created_by = serializers.CharField(read_only=True, source="member.user.email")


class NewApiTokenSerializer(ApiTokenSerializer):
    token = serializers.CharField(read_only=True, help_text="Shown this once.")


class IngestKeyListView(APIView):
    @extend_schema(operation_id="list_keys", parameters=[PageQuerySerializer], responses=page_of(IngestKeySerializer))
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        keys = project.ingest_keys.filter(revoked_at=None).order_by("created_at", "id")
        return page_by_offset(request, keys, IngestKeySerializer)

    @extend_schema(operation_id="create_key", request=IngestKeySerializer, responses={201: NewIngestKeySerializer})
    def post(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        wanted = read_json_body(request, IngestKeySerializer)
        key, secret = create_ingest_key(request, project, wanted["name"], expires_at=wanted["expires_at"])
        return Response({**IngestKeySerializer(key).data, "key": secret}, status=201)


class IngestKeyView(APIView):
    @extend_schema(operation_id="revoke_key", responses={204: None})
    def delete(self, request: Request, key_id: UUID) -> Response:
        key = get_object_or_404(IngestKey, id=key_id, revoked_at=None)
        access_project(request, key.project_id, need=MANAGE_PROJECT)
        revoke(request, key)
        return Response(status=204)


class ApiTokenListView(APIView):
    @extend_schema(operation_id="list_tokens", parameters=[PageQuerySerializer], responses=page_of(ApiTokenSerializer))
    def get(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=MANAGE_TENANT)
        tokens = ApiToken.objects.filter(member__tenant_id=tenant_id, revoked_at=None).select_related("member__user")
        return page_by_offset(request, tokens.order_by("created_at", "id"), ApiTokenSerializer)

    @extend_schema(operation_id="create_token", request=ApiTokenSerializer, responses={201: NewApiTokenSerializer})
    def post(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=MANAGE_TENANT)
        wanted = read_json_body(request, ApiTokenSerializer)
        standing.require_over(wanted["role"])
        token, secret = create_api_token(
            request,
            standing.member,
            wanted["name"],
            Role(wanted["role"]),
            expires_at=_expiry(request, wanted["expires_at"]),
            project=_project(tenant_id, wanted["project_id"]),
        )
        return Response({**ApiTokenSerializer(token).data, "token": secret}, status=201)


class ApiTokenView(APIView):
    @extend_schema(operation_id="revoke_token", responses={204: None})
    def delete(self, request: Request, token_id: UUID) -> Response:
        token = get_object_or_404(ApiToken, id=token_id, revoked_at=None)
        access_tenant(request, token.member.tenant_id, need=MANAGE_TENANT).require_over(token.role)
        revoke(request, token)
        return Response(status=204)


def _expiry(request: Request, wanted: datetime | None) -> datetime | None:
    """A token makes none that outlasts it."""
    own = request.auth.expires_at if isinstance(request.auth, ApiToken) else None
    return min(filter(None, (wanted, own)), default=None)


def _project(tenant_id: UUID, project_id: UUID | None) -> Project | None:
    if project_id is None:
        return None
    if (project := Project.objects.filter(id=project_id, tenant_id=tenant_id, is_deleted=False).first()) is None:
        raise serializers.ValidationError("project_id: This tenant has no such project.")
    return project
