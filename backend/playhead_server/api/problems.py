"""Errors as RFC 9457 problem details."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from rest_framework import exceptions, serializers

from playhead_server.crypto.envelope import Unreadable
from playhead_server.db.failures import is_outage

logger = logging.getLogger(__name__)
PROBLEM_TYPE = "application/problem+json"


class Unavailable(Exception):
    """Something that a request needs is away for now. The message is shown to the caller."""


class Conflict(exceptions.APIException):
    """The request is sound, but not in the state that things are in."""

    status_code = 409


class Unprocessable(exceptions.APIException):
    """The request is sound, but what it asks for is too large, or cannot be done."""

    status_code = 422


class ProblemSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField()


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> HttpResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JsonResponse(body, status=status, content_type=PROBLEM_TYPE, headers=headers)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    match error:
        case Http404():
            return not_found(context["request"])
        case exceptions.NotAuthenticated():
            detail = "Log in, or send an API token as `Authorization: Bearer ...`."
            return problem(401, detail, {"WWW-Authenticate": "Bearer"})
        case exceptions.APIException():
            headers = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else {}
            if wait := getattr(error, "wait", None):
                headers["Retry-After"] = str(wait)
            return problem(error.status_code, " ".join(_messages(error.detail)), headers)
        case ValidationError():
            return problem(400, " ".join(error.messages))
        case RequestDataTooBig():
            return problem(413, "The request's body is over 1 MiB.")
        case SuspiciousOperation():
            return bad_request(context["request"])
        case Unreadable():
            logger.error("Stored data could not be read", exc_info=error)
            return problem(500, str(error))
        case Unavailable():
            logger.warning("A request failed: %s", error)
            return problem(503, str(error), {"Retry-After": "5"})
        case _ if is_outage(error):
            logger.error("The database is unavailable", exc_info=error)
            return problem(503, "The database is unavailable. Try again shortly.", {"Retry-After": "1"})
    return None


def _messages(detail: Any, prefix: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for name, nested in detail.items():
            yield from _messages(nested, prefix if name == "non_field_errors" else f"{prefix}{name}: ")
    elif isinstance(detail, list):
        for nested in detail:
            yield from _messages(nested, prefix)
    else:
        yield f"{prefix}{detail}"


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return problem(400, "The request's host, query or form is malformed or too long.")


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return problem(404, "There is nothing at this address, or you may not see it.")


def server_error(request: HttpRequest) -> HttpResponse:
    return problem(500, "The server failed. Its log says where.")
