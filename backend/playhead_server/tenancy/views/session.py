from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.views.decorators.http import require_GET
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.tenancy.accounts import MAX_EMAIL_LENGTH, MAX_PASSWORD_LENGTH
from playhead_server.tenancy.authentication import BrowserAuthentication
from playhead_server.tenancy.credentials import spend_login_link
from playhead_server.tenancy.signon import logins, resets
from playhead_server.tenancy.signon.serializers import MAX_CODE_LENGTH


class SignInOptionsSerializer(serializers.Serializer[Any]):
    password = serializers.BooleanField()
    provider = serializers.CharField(allow_null=True, help_text="Its name, if there is one. Begin at /login/oidc.")
    reset_by_email = serializers.BooleanField()


class SessionSerializer(serializers.Serializer[Any]):
    email = serializers.CharField(allow_null=True, help_text="Null when nobody is logged in.")
    csrf_token = serializers.CharField(help_text="Send it as X-CSRFToken with every request but a GET.")
    is_operator = serializers.BooleanField()
    was_removed = serializers.BooleanField(help_text="This browser's account has gone, with its last membership.")
    sign_in = SignInOptionsSerializer()


class LoginSerializer(serializers.Serializer[Any]):
    email = serializers.CharField(max_length=MAX_EMAIL_LENGTH)
    password = serializers.CharField(max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False)
    code = serializers.CharField(
        max_length=MAX_CODE_LENGTH, required=False, help_text="From an authenticator app, or a recovery code."
    )


class LoginOutcomeSerializer(SessionSerializer):
    needs_code = serializers.BooleanField(help_text="If so, nobody was logged in. Send the same again, with `code`.")


class SessionView(APIView):
    authentication_classes = [BrowserAuthentication]
    permission_classes = [AllowAny]

    @extend_schema(operation_id="get_session", responses=SessionSerializer)
    def get(self, request: Request) -> Response:
        return Response(_session(request._request))

    @extend_schema(operation_id="log_in", request=LoginSerializer, responses=LoginOutcomeSerializer)
    def post(self, request: Request) -> Response:
        # DRF checks CSRF only once someone is logged in.
        BrowserAuthentication().enforce_csrf(request)
        is_in = logins.log_in_with_password(request._request, **read_json_body(request, LoginSerializer))
        return Response(_session(request._request) | {"needs_code": not is_in})

    @extend_schema(operation_id="log_out", responses={200: SessionSerializer})
    def delete(self, request: Request) -> Response:
        logins.end_session(request._request)
        return Response(_session(request._request))


def _session(request: HttpRequest) -> dict[str, Any]:
    return {
        "email": getattr(request.user, "email", None),
        "csrf_token": get_token(request),
        "is_operator": getattr(request.user, "is_operator", False),
        "was_removed": logins.was_removed(request),
        "sign_in": {
            "password": settings.PASSWORD_LOGIN,
            "provider": settings.OIDC and settings.OIDC.name,
            "reset_by_email": resets.can_email(),
        },
    }


@require_GET
def follow_login_link(request: HttpRequest, secret: str) -> HttpResponse:
    if (user := spend_login_link(secret)) is not None:
        logins.begin_session(request, user, "link")
    return HttpResponseRedirect("/" if request.user.is_authenticated else "/login?link=expired")
