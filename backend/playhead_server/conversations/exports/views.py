from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from playhead._render.markdown import render_markdown
from playhead._render.text import render_text
from playhead_server.api.bodies import read_query
from playhead_server.api.rendering import saved_as
from playhead_server.conversations.access import access_conversation
from playhead_server.conversations.exports.limits import require_exportable
from playhead_server.conversations.exports.otlp import export_originals
from playhead_server.conversations.exports.recording import export_bundle, export_json, export_rendered
from playhead_server.conversations.models import Conversation
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.roles import READ_PAYLOADS


class Format(NamedTuple):
    write: Callable[[Conversation], bytes]
    media_type: str
    suffix: str


_FORMATS = {
    "json": Format(export_json, "application/json", "json"),
    "text": Format(partial(export_rendered, render_text), "text/plain", "txt"),
    "markdown": Format(partial(export_rendered, render_markdown), "text/markdown", "md"),
    "bundle": Format(export_bundle, "application/x-xz", "playhead"),
    "otlp": Format(partial(export_originals, logs=False), "application/x-protobuf", "otlp.pb"),
    "otlp-logs": Format(partial(export_originals, logs=True), "application/x-protobuf", "otlp-logs.pb"),
}


class ExportQuerySerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(_FORMATS))


class ExportView(APIView):
    """The conversation as a file. A bundle holds everything; `otlp` and `otlp-logs` hold the originals alone."""

    @extend_schema(
        operation_id="export_conversation",
        parameters=[ExportQuerySerializer],
        responses={
            (200, form.media_type): OpenApiTypes.OBJECT if name == "json" else OpenApiTypes.BINARY
            for name, form in _FORMATS.items()
        },
    )
    def get(self, request: Request, conversation_id: UUID) -> HttpResponse:
        conversation, _ = access_conversation(request, conversation_id, need=READ_PAYLOADS)
        name = read_query(request, ExportQuerySerializer)["format"]
        form = _FORMATS[name]
        require_exportable(conversation)
        body = form.write(conversation)
        record(request, conversation.project, Action.CONVERSATION_EXPORTED, conversation.id, format=name)
        charset = "; charset=utf-8" if form.media_type.startswith("text/") else ""
        return HttpResponse(body, form.media_type + charset, headers=saved_as(f"{conversation.id}.{form.suffix}"))
