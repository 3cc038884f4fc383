from typing import Any
from uuid import UUID

from django.conf import settings
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.origins import link_to
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.api.throttling import limit_rate
from playhead_server.tenancy.access import access_tenant
from playhead_server.tenancy.authentication import BrowserAuthentication
from playhead_server.tenancy.models import Invitation, User
from playhead_server.tenancy.roles import MANAGE_MEMBERS
from playhead_server.tenancy.team import invitations
from playhead_server.tenancy.team import serializers as shapes
from playhead_server.tenancy.team.access import place_to_give

INVITATIONS_AN_HOUR = 500


def deliver(request: Request, invitation: Invitation, path: str) -> dict[str, Any]:
    """Emails it where there is a mail server. The answer has the link either way."""
    link = link_to(request, path)
    problem = invitations.email_invitation(invitation, link) if settings.EMAIL else None
    sent = {"link": link, "was_emailed": bool(settings.EMAIL) and not problem, "email_problem": problem}
    return {**shapes.InvitationSerializer(invitation).data, **sent}


class InvitationListView(APIView):
    @extend_schema(
        operation_id="list_invitations",
        parameters=[PageQuerySerializer],
        responses=page_of(shapes.InvitationSerializer),
    )
    def get(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=MANAGE_MEMBERS)
        found = invitations.open_invitations().filter(tenant_id=tenant_id).select_related("inviter__user")
        return page_by_offset(request, found.order_by("email"), shapes.InvitationSerializer)

    @extend_schema(
        operation_id="invite", request=shapes.NewInvitationSerializer, responses={201: shapes.SentInvitationSerializer}
    )
    def post(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=MANAGE_MEMBERS)
        sent = read_json_body(request, shapes.NewInvitationSerializer)
        place = place_to_give(standing, sent)
        for earlier in invitations.open_invitations().filter(tenant_id=tenant_id, email=sent["email"].lower()):
            standing.require_over(earlier.role)
        refusal = f"A tenant may send {INVITATIONS_AN_HOUR} invitations an hour."
        limit_rate(f"invitations:{tenant_id}", f"{INVITATIONS_AN_HOUR}/hour", refusal)
        invited = invitations.invite(request, tenant_id, standing.member, sent["email"], place)
        return Response(deliver(request, *invited), 201)


class InvitationView(APIView):
    @extend_schema(operation_id="revoke_invitation", responses={204: None})
    def delete(self, request: Request, invitation_id: UUID) -> Response:
        invitation = get_object_or_404(invitations.open_invitations(), id=invitation_id)
        access_tenant(request, invitation.tenant_id, need=MANAGE_MEMBERS).require_over(invitation.role)
        invitations.revoke_invitation(request, invitation)
        return Response(status=204)


class _ForTheInvited(APIView):
    """One that was used, was revoked or has expired is a 404."""

    authentication_classes = [BrowserAuthentication]
    permission_classes = [AllowAny]


class InvitationPreviewView(_ForTheInvited):
    @extend_schema(
        operation_id="preview_invitation",
        request=shapes.InvitationSecretSerializer,
        responses=shapes.InvitationPreviewSerializer,
    )
    def post(self, request: Request) -> Response:
        invitation = invitations.find_invitation(read_json_body(request, shapes.InvitationSecretSerializer)["secret"])
        has_account = User.objects.filter(email=invitation.email).exists()
        shown = {
            "tenant_name": invitation.tenant.name,
            "invited_by": invitation.inviter and invitation.inviter.user.email,
            "has_account": has_account,
            "needs_password": settings.PASSWORD_LOGIN and not has_account,
        }
        return Response(shapes.InvitationPreviewSerializer(vars(invitation) | shown).data)


class AcceptanceView(_ForTheInvited):
    @extend_schema(operation_id="accept_invitation", request=shapes.AcceptanceSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        # DRF checks CSRF only once someone is logged in.
        BrowserAuthentication().enforce_csrf(request)
        sent = read_json_body(request, shapes.AcceptanceSerializer)
        invitations.accept(request._request, invitations.find_invitation(sent["secret"]), sent.get("password"))
        return Response(status=204)
