from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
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
from playhead_server.lifecycle.erasure import targets
from playhead_server.lifecycle.erasure.requests import request_deletion, request_erasure
from playhead_server.lifecycle.erasure.serializers import (
    ConfirmationSerializer,
    ErasurePreviewSerializer,
    ErasureSerializer,
    NewErasureSerializer,
    SubjectSerializer,
)
from playhead_server.removal.models import DELETIONS, Erasure
from playhead_server.tenancy.access import access_project, access_tenant
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.models import Project
from playhead_server.tenancy.roles import ERASE, MANAGE_PROJECT, OWN_TENANT
from playhead_server.tenancy.views.projects import ProjectView
from playhead_server.tenancy.views.tenants import TenantView


def access_erasure(request: Request, erasure_id: UUID) -> Erasure:
    erasure = get_object_or_404(Erasure, id=erasure_id)
    # Whoever deleted a tenant, or a project that they were limited to, has no role there now.
    if not (erasure.scope in DELETIONS and request.auth is None and erasure.requester_id == request.user.pk):
        access_tenant(request, erasure.tenant_id, need=ERASE)
    return erasure


class ErasureListView(APIView):
    @extend_schema(operation_id="list_erasures", parameters=[PageQuerySerializer], responses=page_of(ErasureSerializer))
    def get(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=ERASE)
        erasures = Erasure.objects.filter(tenant_id=tenant_id).order_by("-requested_at", "id")
        return page_by_offset(request, erasures, ErasureSerializer)

    @extend_schema(operation_id="create_erasure", request=SubjectSerializer, responses={202: NewErasureSerializer})
    def post(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=ERASE)
        found = _targets(tenant_id, read_json_body(request, SubjectSerializer))
        with transaction.atomic():
            erasure = request_erasure(found, standing.member.user)
            record(request, tenant_id, Action.ERASURE_REQUESTED, erasure.id, of=erasure.scope, ids=erasure.asked)
        return Response(NewErasureSerializer(erasure, context={"unmatched": found.unmatched}).data, 202)


class ErasurePreviewView(APIView):
    @extend_schema(operation_id="preview_erasure", request=SubjectSerializer, responses=ErasurePreviewSerializer)
    def post(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=ERASE)
        found = _targets(tenant_id, read_json_body(request, SubjectSerializer))
        return Response(ErasurePreviewSerializer(targets.preview(found)).data)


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
        with transaction.atomic():
            erasure = request_deletion(project.tenant_id, project, standing.member.user)
            record(request, project, Action.PROJECT_DELETED, project.id, slug=project.slug, erasure_id=str(erasure.id))
        return Response(ErasureSerializer(erasure).data, 202)


class DeletableTenantView(TenantView):
    @extend_schema(
        operation_id="delete_tenant", parameters=[ConfirmationSerializer], responses={202: ErasureSerializer}
    )
    def delete(self, request: Request, tenant_id: UUID) -> Response:
        member = access_tenant(request, tenant_id, need=OWN_TENANT).member
        _require_confirmation(request, member.tenant.slug)
        return Response(ErasureSerializer(request_deletion(tenant_id, None, member.user)).data, 202)


def _targets(tenant_id: UUID, subject: dict[str, Any]) -> targets.Targets:
    if "conversation_ids" in subject:
        return targets.conversations(tenant_id, subject["conversation_ids"])
    if "external_ids" not in subject:
        return targets.end_users(tenant_id, subject.get("user_ids") or [subject["user_id"]])
    project = Project.objects.filter(id=subject["project_id"], tenant_id=tenant_id, is_deleted=False).first()
    if project is None:
        raise Http404
    return targets.senders_conversations(project, subject["external_ids"])


def _require_confirmation(request: Request, slug: str) -> None:
    if "confirm" not in request.query_params or read_query(request, ConfirmationSerializer)["confirm"] != slug:
        raise ValidationError(f"This cannot be undone. To go ahead, add ?confirm={slug}")
