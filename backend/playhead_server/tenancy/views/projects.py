from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import access_project, access_tenant, reaches
from playhead_server.tenancy.models import Project
from playhead_server.tenancy.provisioning import change_project, ensure_project
from playhead_server.tenancy.roles import MANAGE_PROJECT, MANAGE_TENANT, SEE_TIMINGS
from playhead_server.tenancy.serializers import (
    NewProjectSerializer,
    ProjectChangeSerializer,
    ProjectSerializer,
    with_standing,
)


class ProjectListView(APIView):
    @extend_schema(operation_id="list_projects", parameters=[PageQuerySerializer], responses=page_of(ProjectSerializer))
    def get(self, request: Request) -> Response:
        mine = reaches(request)
        projects = Project.objects.filter(tenant__in=mine, is_deleted=False).select_related("tenant")
        placed = ((one, mine[one.tenant_id].standing(one.id)) for one in projects.order_by("tenant__slug", "slug"))
        shown = [with_standing(project, standing) for project, standing in placed if standing.role]
        return page_by_offset(request, shown, ProjectSerializer)


class NewProjectView(APIView):
    @extend_schema(operation_id="create_project", request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=MANAGE_TENANT)
        wanted = read_json_body(request, NewProjectSerializer)
        project = ensure_project(standing.member.tenant, **wanted, caller=request, must_be_new=True)
        return Response(ProjectSerializer(with_standing(project, standing)).data, 201)


class ProjectView(APIView):
    @extend_schema(operation_id="get_project", responses=ProjectSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        return Response(ProjectSerializer(with_standing(*access_project(request, project_id, need=SEE_TIMINGS))).data)

    @extend_schema(operation_id="change_project", request=ProjectChangeSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=MANAGE_PROJECT)
        change_project(request, project, read_json_body(request, ProjectChangeSerializer))
        project.refresh_from_db()
        return Response(ProjectSerializer(with_standing(project, standing)).data)
