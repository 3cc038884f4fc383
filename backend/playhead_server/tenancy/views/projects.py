from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.fields import FiniteFloatField, PeriodField
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import Standing, access_project, standings
from playhead_server.tenancy.models import Project
from playhead_server.tenancy.roles import MANAGE_PROJECTS, SEE_TIMINGS, Role
from playhead_server.tenancy.views.tenants import NamedSerializer, TenantSerializer

_MAX_PRICE = 100_000


class PriceSerializer(serializers.Serializer[Any]):
    """US dollars for a million tokens."""

    model = serializers.CharField(
        max_length=200, help_text="Matches its dated and prefixed forms too. End it with * for a prefix."
    )
    input = FiniteFloatField(min_value=0, max_value=_MAX_PRICE)
    output = FiniteFloatField(min_value=0, max_value=_MAX_PRICE)
    cached = FiniteFloatField(
        min_value=0, max_value=_MAX_PRICE, allow_null=True, default=None, help_text="Null: as input."
    )
    cache_write = FiniteFloatField(min_value=0, max_value=_MAX_PRICE, allow_null=True, default=None)


def _attribute_names(required: bool) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(max_length=200),
        max_length=10,
        required=required,
        help_text="Tried in order, before any convention's. A name may go on into an attribute's JSON.",
    )


class ProjectChangeSerializer(serializers.Serializer[Any]):
    """Attributes and prices apply to spans that are indexed afterwards. Periods apply to all that is stored."""

    conversation_attributes = _attribute_names(required=False)
    user_attributes = _attribute_names(required=False)
    prices = serializers.ListField(child=PriceSerializer(), max_length=500, required=False)
    retention_seconds = PeriodField(required=False)
    inherits_retention = serializers.BooleanField(required=False, help_text="True goes back to the tenant's period.")
    cold_after_seconds = PeriodField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "retention_seconds" in attrs:
            if attrs.setdefault("inherits_retention", False):
                raise serializers.ValidationError("Give retention_seconds, or inherits_retention: true, but not both.")
            attrs["own_retention_seconds"] = attrs.pop("retention_seconds")
        elif attrs.get("inherits_retention") is False:
            raise serializers.ValidationError("For a period of the project's own, give retention_seconds.")
        return attrs

    def validate_prices(self, prices: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({price["model"].lower() for price in prices}) < len(prices):
            raise serializers.ValidationError("A model is listed twice.")
        return prices


class ProjectSerializer(NamedSerializer):
    conversation_attributes = _attribute_names(required=True)
    user_attributes = _attribute_names(required=True)
    prices = PriceSerializer(many=True)
    retention_seconds = PeriodField()
    inherits_retention = serializers.BooleanField(help_text="Whether that period is the tenant's.")
    cold_after_seconds = PeriodField()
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
        projects = Project.objects.filter(tenant__in=mine, is_deleted=False).select_related("tenant")
        return page_by_offset(request, projects.order_by("tenant__slug", "slug"), ProjectSerializer, standings=mine)


class ProjectView(APIView):
    @extend_schema(operation_id="get_project", responses=ProjectSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        return _project(*access_project(request, project_id, need=SEE_TIMINGS))

    @extend_schema(operation_id="change_project", request=ProjectChangeSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=MANAGE_PROJECTS)
        Project.objects.filter(id=project.id).update(**read_json_body(request, ProjectChangeSerializer))
        project.refresh_from_db()
        return _project(project, standing)


def _project(project: Project, standing: Standing) -> Response:
    return Response(ProjectSerializer(project, context={"standings": {project.tenant_id: standing}}).data)
