"""Lists are `{"results": [...], "next": URL or null}`. A cursor is the position at which the next page starts."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from django.db.models import Model, QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from playhead_server.api.bodies import read_query

T = TypeVar("T")

MAX_PAGE = 1000
BAD_CURSOR = "cursor: Use the `next` address of the page before."


class PageQuerySerializer(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE, default=100)
    cursor = serializers.CharField(max_length=100, required=False)


@cache
def page_of(item: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    """The schema of a page."""
    name = item.__name__.removesuffix("Serializer") + "Page"
    return inline_serializer(name, {"results": item(many=True), "next": serializers.CharField(allow_null=True)})


def page(request: Request, results: Iterable[Any], cursor: str | None, **more: Any) -> Response:
    # Django's own check of the Host header refuses underscores, which containers' names often have.
    origin = settings.PUBLIC_URL or f"{request.scheme}://{request.headers.get('Host', 'localhost')}"
    link = None if cursor is None else origin + replace_query_param(request.get_full_path(), "cursor", cursor)
    return Response({"results": results, "next": link, **more})


def offset_of(query: dict[str, Any]) -> int:
    cursor = query.get("cursor", "0")
    if not (cursor.isascii() and cursor.isdecimal() and len(cursor) < 19):
        raise exceptions.ParseError(BAD_CURSOR)
    return int(cursor)


def slice_of(rows: QuerySet[Any, T] | Sequence[T], query: dict[str, Any]) -> tuple[list[T], str | None]:
    """The rows of the page that a `PageQuerySerializer` asks for, and the cursor of the next."""
    start, limit = offset_of(query), query["limit"]
    found = list(rows[start : start + limit + 1])
    return found[:limit], str(start + limit) if len(found) > limit else None


def page_by_offset(
    request: Request, rows: QuerySet[Model] | Sequence[object], item: type[serializers.Serializer[Any]], **context: Any
) -> Response:
    """For lists that stay short."""
    found, cursor = slice_of(rows, read_query(request, PageQuerySerializer))
    return page(request, [item(row, context=context).data for row in found], cursor)
