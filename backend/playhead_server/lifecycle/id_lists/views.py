from typing import Any
from uuid import UUID

from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse, UnreadablePostError
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead._errors import UnreadableFile
from playhead._id_lists.headings import KINDS
from playhead._id_lists.reading import read_id_list
from playhead._id_lists.tables import SEPARATORS
from playhead._id_lists.text import MAX_BYTES, TOO_LARGE
from playhead_server.api.bodies import read_body, read_query
from playhead_server.api.problems import problem
from playhead_server.tenancy.access import access_tenant
from playhead_server.tenancy.roles import ERASE


class IdListQuerySerializer(s.Serializer[Any]):
    of = s.ChoiceField(KINDS, default="user_ids", help_text="The field of an erasure that the ids are for.")
    column = s.CharField(required=False, max_length=200, help_text="A heading, a number from 1, or `all`.")
    header = s.BooleanField(required=False)
    separator = s.ChoiceField(list(SEPARATORS), required=False)


class IdColumnSerializer(s.Serializer[Any]):
    number = s.IntegerField()
    heading = s.CharField(allow_null=True)
    examples = s.ListField(child=s.CharField())


class IdListSerializer(s.Serializer[Any]):
    ids = s.ListField(child=s.CharField(), help_text="Each once, in the list's order.")
    columns = IdColumnSerializer(many=True)
    column = s.IntegerField(allow_null=True, help_text="The one that was read.")
    has_header = s.BooleanField()
    duplicates = s.IntegerField()
    notes = s.ListField(child=s.CharField(), help_text="What was guessed, and what looks wrong.")
    question = s.CharField(allow_null=True, help_text="Why there are no ids until a `column` is given.")


class IdListView(APIView):
    """The ids in a file of up to 16 MiB: plain lines, CSV or a JSON array. Nothing is stored."""

    @extend_schema(
        operation_id="read_id_list",
        parameters=[IdListQuerySerializer],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=IdListSerializer,
    )
    def post(self, request: Request, tenant_id: UUID) -> HttpResponse:
        access_tenant(request, tenant_id, need=ERASE)
        choices = read_query(request, IdListQuerySerializer)
        try:
            found = read_id_list(read_body(request._request, MAX_BYTES), choices.pop("of"), **choices)
        except RequestDataTooBig:
            return problem(413, TOO_LARGE)
        except UnreadablePostError:
            return problem(400, "The body ended too early.")
        except UnreadableFile as error:
            return problem(400, str(error))
        return Response(IdListSerializer(found).data)
