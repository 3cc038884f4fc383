"""One's own account. It spans tenants, so an API token, which belongs to one, never reaches it."""

from typing import cast

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.tenancy.authentication import BrowserAuthentication
from playhead_server.tenancy.credentials import bearer_secret
from playhead_server.tenancy.models import User
from playhead_server.tenancy.signon import passwords, totp
from playhead_server.tenancy.signon import serializers as shapes
from playhead_server.tenancy.signon.guarding import account_lock, confirm_password
from playhead_server.tenancy.signon.identities import is_linked

NOT_FOR_TOKENS = "An API token cannot reach anyone's login. Do this in a browser."


class _OwnAccountView(APIView):
    authentication_classes = [BrowserAuthentication]

    def check_permissions(self, request: Request) -> None:
        if not request.user.is_authenticated and bearer_secret(request.headers.get("Authorization", "")):
            raise PermissionDenied(NOT_FOR_TOKENS)
        super().check_permissions(request)


def _user(request: Request) -> User:
    return cast(User, request.user)


def _confirmed_user(request: Request) -> User:
    sent = read_json_body(request, shapes.CurrentPasswordSerializer)
    confirm_password(request._request, _user(request), sent.get("current_password"))
    return _user(request)


class AccountView(_OwnAccountView):
    @extend_schema(operation_id="get_account", responses=shapes.AccountSerializer)
    def get(self, request: Request) -> Response:
        user = _user(request)
        account = {
            "has_password": user.has_usable_password(),
            "may_use_password": passwords.may_use_password(user),
            "is_linked": is_linked(user),
            "has_totp": totp.is_enabled(user),
            "recovery_codes_left": totp.recovery_codes_left(user),
        }
        return Response(account)


class PasswordView(_OwnAccountView):
    @extend_schema(operation_id="change_password", request=shapes.PasswordChangeSerializer, responses={204: None})
    def put(self, request: Request) -> Response:
        sent = read_json_body(request, shapes.PasswordChangeSerializer)
        passwords.change_password(request._request, _user(request), sent["new_password"], sent.get("current_password"))
        return Response(status=204)


class TotpView(_OwnAccountView):
    @extend_schema(
        operation_id="begin_totp", request=shapes.CurrentPasswordSerializer, responses=shapes.TotpEnrolmentSerializer
    )
    def post(self, request: Request) -> Response:
        return Response(totp.begin_enrolment(request._request, _confirmed_user(request)))


class TotpConfirmationView(_OwnAccountView):
    @extend_schema(
        operation_id="confirm_totp", request=shapes.TotpCodeSerializer, responses=shapes.RecoveryCodesSerializer
    )
    def post(self, request: Request) -> Response:
        code = read_json_body(request, shapes.TotpCodeSerializer)["code"]
        return Response({"recovery_codes": totp.confirm_enrolment(request._request, _user(request), code)})


class TotpDisablingView(_OwnAccountView):
    @extend_schema(operation_id="disable_totp", request=shapes.CurrentPasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        user = _confirmed_user(request)
        with account_lock(user):
            totp.disable(request, user)
        return Response(status=204)


class RecoveryCodesView(_OwnAccountView):
    @extend_schema(
        operation_id="replace_recovery_codes",
        request=shapes.CurrentPasswordSerializer,
        responses=shapes.RecoveryCodesSerializer,
    )
    def post(self, request: Request) -> Response:
        return Response({"recovery_codes": totp.replace_recovery_codes(request._request, _confirmed_user(request))})
