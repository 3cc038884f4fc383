from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import access_tenant
from playhead_server.tenancy.models import Member
from playhead_server.tenancy.roles import ABILITIES, MANAGE_MEMBERS, Role
from playhead_server.tenancy.team import serializers as shapes
from playhead_server.tenancy.team.access import access_member, place_to_give
from playhead_server.tenancy.team.members import remove_member, set_member, team_lock


class RolesView(APIView):
    @extend_schema(operation_id="get_roles", responses=shapes.RolesSerializer)
    def get(self, request: Request) -> Response:
        return Response(shapes.RolesSerializer({"roles": Role.values, "abilities": ABILITIES}).data)


class MemberListView(APIView):
    @extend_schema(
        operation_id="list_members", parameters=[PageQuerySerializer], responses=page_of(shapes.MemberSerializer)
    )
    def get(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=MANAGE_MEMBERS)
        members = Member.objects.filter(tenant_id=tenant_id).select_related("user").prefetch_related("grants")
        return page_by_offset(request, members.order_by("user__email"), shapes.MemberSerializer, you=standing.member)


class MemberView(APIView):
    @extend_schema(operation_id="change_member", request=shapes.PlaceSerializer, responses=shapes.MemberSerializer)
    def patch(self, request: Request, member_id: UUID) -> Response:
        member, _ = access_member(request, member_id)
        sent = read_json_body(request, shapes.PlaceSerializer)
        with team_lock(member.tenant_id):
            # Again, since either one's role may have changed meanwhile.
            member, standing = access_member(request, member_id)
            member = set_member(request, member.tenant_id, member.user, place_to_give(standing, sent))
        return Response(shapes.MemberSerializer(member, context={"you": standing.member}).data)

    @extend_schema(operation_id="remove_member", responses={204: None})
    def delete(self, request: Request, member_id: UUID) -> Response:
        with team_lock(access_member(request, member_id)[0].tenant_id):
            remove_member(request, access_member(request, member_id)[0])
        return Response(status=204)


class OwnMembershipView(APIView):
    @extend_schema(operation_id="leave_tenant", responses={204: None})
    def delete(self, request: Request, tenant_id: UUID) -> Response:
        member = access_tenant(request, tenant_id, need=None).member
        if request.auth is not None:
            raise exceptions.PermissionDenied("A token cannot make its member leave. Log in to do that.")
        remove_member(request, member)
        return Response(status=204)
