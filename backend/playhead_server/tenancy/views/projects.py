from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.fields import FiniteFloatField, PeriodField
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import access_project, access_tenant, reaches
from playhead_server.tenancy.models import MAX_NAME_LENGTH, MAX_SLUG_LENGTH, Project
from playhead_server.tenancy.provisioning import change_project, ensure_project
from playhead_server.tenancy.roles import ABILITY_NAMES, MANAGE_PROJECT, MANAGE_TENANT, SEE_TIMINGS, Role
from playhead_server.tenancy.views.tenants import NamedSerializer, TenantSerializer, with_standing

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

    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)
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
    role = serializers.ChoiceField(Role.choices, help_text="The caller's.")
    abilities = serializers.ListField(child=serializers.ChoiceField(ABILITY_NAMES), help_text="The caller's.")


class NewProjectSerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField(max_length=MAX_SLUG_LENGTH)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)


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
