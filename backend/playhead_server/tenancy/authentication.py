"""Who is calling the API: the holder of a token, or a member's browser."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from playhead_server.tenancy.credentials import INGEST_KEY_PREFIX, bearer_secret, find_api_token
from playhead_server.tenancy.models import ApiToken, User


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        secret = bearer_secret(request.headers.get("Authorization", ""))
        if secret is None:
            return None
        if secret.startswith(INGEST_KEY_PREFIX):
            raise exceptions.AuthenticationFailed("That is an ingest key, which can read nothing. Use an API token.")
        token = find_api_token(secret)
        if token is None:
            raise exceptions.AuthenticationFailed("The API token is unknown or revoked.")
        return token.member.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "apiToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


def require_csrf_token(request: Request) -> None:
    """DRF checks CSRF only once someone is logged in, which leaves out logging in itself."""
    authentication.SessionAuthentication().enforce_csrf(request)
