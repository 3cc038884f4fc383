from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import access_project, standings
from playhead_server.tenancy.models import Project
from playhead_server.tenancy.roles import SEE_TIMINGS, Role


class TenantSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    slug = serializers.CharField()
    name = serializers.CharField()


class ProjectSerializer(TenantSerializer):
    tenant = TenantSerializer()
    is_demo = serializers.BooleanField(help_text="Its conversations are made up.")
    role = serializers.SerializerMethodField(help_text="The caller's.")

    @extend_schema_field(serializers.ChoiceField(Role.choices))
    def get_role(self, project: Project) -> Role:
        role: Role = self.context["standings"][project.tenant_id].role
        return role


class ProjectListView(APIView):
    @extend_schema(operation_id="list_projects", parameters=[PageQuerySerializer], responses=page_of(ProjectSerializer))
    def get(self, request: Request) -> Response:
        mine = standings(request)
        projects = Project.objects.filter(tenant__in=mine).select_related("tenant").order_by("tenant__slug", "slug")
        return page_by_offset(request, projects, ProjectSerializer, standings=mine)


class ProjectView(APIView):
    @extend_schema(operation_id="get_project", responses=ProjectSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=SEE_TIMINGS)
        return Response(ProjectSerializer(project, context={"standings": {project.tenant_id: standing}}).data)
