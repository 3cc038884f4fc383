"""Limits on guessing. allauth counts them in the database; the rates are ACCOUNT_RATE_LIMITS in the settings."""

from allauth.core.internal import ratelimit
from django.http import HttpRequest
from rest_framework import exceptions

_APP = "allauth.account"


class TooManyAttempts(exceptions.APIException):
    status_code = 429
    default_detail = "Too many attempts. Try again in five minutes."
    wait = 300


def count_attempt(request: HttpRequest, action: str, key: str = "", refusal: str | None = None) -> None:
    """Before the attempt is judged, so that many at once cannot all slip through."""
    if not ratelimit.consume(request, app=_APP, action=action, key=key, limit_get=True):
        raise TooManyAttempts(refusal)


def forget_attempts(request: HttpRequest, action: str, key: str) -> None:
    ratelimit.clear(request, app=_APP, action=action, key=key)
