from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.origins import link_to
from playhead_server.tenancy.authentication import BrowserAuthentication
from playhead_server.tenancy.signon import resets
from playhead_server.tenancy.signon import serializers as shapes
from playhead_server.tenancy.signon.account_views import NOT_FOR_TOKENS
from playhead_server.tenancy.team.access import access_member


class _ForAnyBrowser(APIView):
    authentication_classes = [BrowserAuthentication]
    permission_classes = [AllowAny]

    def check_permissions(self, request: Request) -> None:
        # DRF checks CSRF only once someone is logged in.
        BrowserAuthentication().enforce_csrf(request)


class ForgottenPasswordView(_ForAnyBrowser):
    @extend_schema(
        operation_id="email_password_reset", request=shapes.ForgottenPasswordSerializer, responses={204: None}
    )
    def post(self, request: Request) -> Response:
        """The answer is the same whether or not anyone has the address."""
        resets.email_reset(request._request, read_json_body(request, shapes.ForgottenPasswordSerializer)["email"])
        return Response(status=204)


class PasswordResetView(_ForAnyBrowser):
    @extend_schema(operation_id="reset_password", request=shapes.PasswordResetSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        sent = read_json_body(request, shapes.PasswordResetSerializer)
        resets.complete_reset(request._request, sent["secret"], sent["new_password"])
        return Response(status=204)


class MemberPasswordResetView(APIView):
    @extend_schema(operation_id="issue_password_reset", request=None, responses=shapes.PasswordResetLinkSerializer)
    def post(self, request: Request, member_id: UUID) -> Response:
        """For a server that sends no email. Only from a browser's session."""
        member, standing = access_member(request, member_id)
        if request.auth is not None:
            raise PermissionDenied(NOT_FOR_TOKENS)
        path = resets.issue_reset(request, member, standing.member)
        return Response({"link": link_to(request, path)})
