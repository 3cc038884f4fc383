"""Fetch and authorise for a change. A trace may move at any moment, so each fetches again under the project's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from playhead_server.api.bodies import read_json_body
from playhead_server.conversations.access import access_conversation, access_step
from playhead_server.conversations.annotations.actions import Writing
from playhead_server.conversations.annotations.models import Annotation, AnnotationKind, Source
from playhead_server.db.locks import project_lock
from playhead_server.tenancy.access import Standing, access_project
from playhead_server.tenancy.models import ApiToken
from playhead_server.tenancy.roles import ANNOTATE


@contextmanager
def access_to_write(
    request: Request, conversation_id: UUID, form: type[Serializer[Any]]
) -> Iterator[tuple[Writing, dict[str, Any]]]:
    """Holds the lock, and gives the body's fields other than its `event_id`."""
    conversation, _ = access_conversation(request, conversation_id, need=ANNOTATE)
    sent = read_json_body(request, form)
    event_id = sent.pop("event_id", None)
    with project_lock(conversation.project_id):
        conversation, standing = access_conversation(request, conversation_id, need=ANNOTATE)
        try:
            step = None if event_id is None else access_step(conversation, event_id)
        except Http404:
            raise ValidationError({"event_id": "This conversation has no such event."}) from None
        source = Source.API if isinstance(request.auth, ApiToken) else Source.UI
        yield Writing(standing.member, source, conversation, step), sent


def access_annotation(request: Request, kind: AnnotationKind, annotation_id: UUID) -> tuple[Annotation, Standing]:
    row = get_object_or_404(Annotation, id=annotation_id, kind=kind)
    return row, access_project(request, row.project_id, need=ANNOTATE)[1]


@contextmanager
def locked(row: Annotation) -> Iterator[Annotation]:
    with project_lock(row.project_id):
        yield get_object_or_404(Annotation, id=row.id)
