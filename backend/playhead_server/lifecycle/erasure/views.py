from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.api.problems import Conflict
from playhead_server.api.rendering import saved_as
from playhead_server.lifecycle.erasure.access import access_erasure
from playhead_server.lifecycle.erasure.preview import preview_erasure
from playhead_server.lifecycle.erasure.requests import request_deletion, request_erasure
from playhead_server.lifecycle.erasure.serializers import (
    ConfirmationSerializer,
    ErasurePreviewSerializer,
    ErasureSerializer,
    NewErasureSerializer,
    SubjectSerializer,
)
from playhead_server.lifecycle.erasure.targets import targets_of
from playhead_server.removal.models import Erasure
from playhead_server.tenancy.access import access_project, access_tenant
from playhead_server.tenancy.roles import ERASE, MANAGE_PROJECT, OWN_TENANT
from playhead_server.tenancy.views.projects import ProjectView
from playhead_server.tenancy.views.tenants import TenantView


class ErasureListView(APIView):
    @extend_schema(operation_id="list_erasures", parameters=[PageQuerySerializer], responses=page_of(ErasureSerializer))
    def get(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=ERASE)
        erasures = Erasure.objects.filter(tenant_id=tenant_id).order_by("-requested_at", "id")
        return page_by_offset(request, erasures, ErasureSerializer)

    @extend_schema(operation_id="create_erasure", request=SubjectSerializer, responses={202: NewErasureSerializer})
    def post(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=ERASE)
        found = targets_of(tenant_id, read_json_body(request, SubjectSerializer))
        erasure = request_erasure(request, found, standing.member.user)
        return Response(NewErasureSerializer(erasure, context={"unmatched": found.unmatched}).data, 202)


class ErasurePreviewView(APIView):
    @extend_schema(operation_id="preview_erasure", request=SubjectSerializer, responses=ErasurePreviewSerializer)
    def post(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=ERASE)
        found = targets_of(tenant_id, read_json_body(request, SubjectSerializer))
        return Response(ErasurePreviewSerializer(preview_erasure(found)).data)


class ErasureView(APIView):
    @extend_schema(operation_id="get_erasure", responses=ErasureSerializer)
    def get(self, request: Request, erasure_id: UUID) -> Response:
        return Response(ErasureSerializer(access_erasure(request, erasure_id)).data)


class ReceiptView(APIView):
    @extend_schema(operation_id="get_receipt", responses={(200, "application/json"): OpenApiTypes.OBJECT})
    def get(self, request: Request, erasure_id: UUID) -> HttpResponse:
        erasure = access_erasure(request, erasure_id)
        if erasure.receipt is None:
            raise Conflict("This erasure is not complete, and has no receipt yet.")
        return HttpResponse(erasure.receipt, "application/json", headers=saved_as(f"erasure-{erasure.id}.json"))


class DeletableProjectView(ProjectView):
    @extend_schema(
        operation_id="delete_project", parameters=[ConfirmationSerializer], responses={202: ErasureSerializer}
    )
    def delete(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=MANAGE_PROJECT)
        _require_confirmation(request, project.slug)
        erasure = request_deletion(request, project.tenant_id, project, standing.member.user)
        return Response(ErasureSerializer(erasure).data, 202)


class DeletableTenantView(TenantView):
    @extend_schema(
        operation_id="delete_tenant", parameters=[ConfirmationSerializer], responses={202: ErasureSerializer}
    )
    def delete(self, request: Request, tenant_id: UUID) -> Response:
        member = access_tenant(request, tenant_id, need=OWN_TENANT).member
        _require_confirmation(request, member.tenant.slug)
        return Response(ErasureSerializer(request_deletion(request, tenant_id, None, member.user)).data, 202)


def _require_confirmation(request: Request, slug: str) -> None:
    if "confirm" not in request.query_params or read_query(request, ConfirmationSerializer)["confirm"] != slug:
        raise ValidationError(f"This cannot be undone. To go ahead, add ?confirm={slug}")
