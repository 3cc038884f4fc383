from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import PageQuerySerializer, page, page_by_offset, page_of, slice_of
from playhead_server.conversations.access import access_conversation
from playhead_server.conversations.annotations import actions
from playhead_server.conversations.annotations import serializers as shapes
from playhead_server.conversations.annotations.access import access_annotation, access_to_write, locked
from playhead_server.conversations.annotations.models import Annotation, AnnotationKind
from playhead_server.conversations.annotations.reading import annotations_of, show, tags_in_use
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member
from playhead_server.tenancy.roles import MODERATE, READ_PAYLOADS

_SHAPES: dict[str, type[Serializer[Any]]] = {
    AnnotationKind.NOTE: shapes.NoteSerializer,
    AnnotationKind.TAG: shapes.TagSerializer,
    AnnotationKind.SCORE: shapes.ScoreSerializer,
}
_PAGED = [PageQuerySerializer]


class NoteListView(APIView):
    @extend_schema(operation_id="list_notes", parameters=_PAGED, responses=page_of(shapes.NoteSerializer))
    def get(self, request: Request, conversation_id: UUID) -> Response:
        return _list(request, conversation_id, AnnotationKind.NOTE)

    @extend_schema(operation_id="add_note", request=shapes.NewNoteSerializer, responses={201: shapes.NoteSerializer})
    def post(self, request: Request, conversation_id: UUID) -> Response:
        with access_to_write(request, conversation_id, shapes.NewNoteSerializer) as (writing, sent):
            return _one(actions.add_note(writing, **sent), writing.member, 201)


class NoteView(APIView):
    @extend_schema(operation_id="edit_note", request=shapes.NoteEditSerializer, responses=shapes.NoteSerializer)
    def patch(self, request: Request, note_id: UUID) -> Response:
        note, standing = access_annotation(request, AnnotationKind.NOTE, note_id)
        if note.author_id != standing.member.id:
            raise PermissionDenied("Only its author may edit a note.")
        sent = read_json_body(request, shapes.NoteEditSerializer)
        with locked(note) as note:
            actions.edit_note(keyring_of(standing.member.tenant_id), note, **sent)
        return _one(note, standing.member, 200)

    @extend_schema(operation_id="delete_note", responses={204: None})
    def delete(self, request: Request, note_id: UUID) -> Response:
        return _delete(request, AnnotationKind.NOTE, note_id)


class TagListView(APIView):
    @extend_schema(operation_id="list_tags", parameters=_PAGED, responses=page_of(shapes.TagSerializer))
    def get(self, request: Request, conversation_id: UUID) -> Response:
        return _list(request, conversation_id, AnnotationKind.TAG)

    @extend_schema(
        operation_id="add_tag",
        request=shapes.NewTagSerializer,
        responses={201: shapes.TagSerializer, 200: shapes.TagSerializer},
    )
    def post(self, request: Request, conversation_id: UUID) -> Response:
        """If the conversation has the tag already, the answer is that one, with 200."""
        with access_to_write(request, conversation_id, shapes.NewTagSerializer) as (writing, sent):
            tag, is_new = actions.add_tag(writing, **sent)
        return _one(tag, writing.member, 201 if is_new else 200)


class TagView(APIView):
    @extend_schema(operation_id="delete_tag", responses={204: None})
    def delete(self, request: Request, tag_id: UUID) -> Response:
        return _delete(request, AnnotationKind.TAG, tag_id)


class ProjectTagListView(APIView):
    @extend_schema(operation_id="list_project_tags", parameters=_PAGED, responses=page_of(shapes.ProjectTagSerializer))
    def get(self, request: Request, project_id: UUID) -> Response:
        """The tags in use, the most used first."""
        project, standing = access_project(request, project_id, need=READ_PAYLOADS)
        return page_by_offset(request, tags_in_use(project.id), shapes.ProjectTagSerializer, keyring=standing.keyring())


class ScoreListView(APIView):
    @extend_schema(operation_id="list_scores", parameters=_PAGED, responses=page_of(shapes.ScoreSerializer))
    def get(self, request: Request, conversation_id: UUID) -> Response:
        return _list(request, conversation_id, AnnotationKind.SCORE)

    @extend_schema(operation_id="add_score", request=shapes.NewScoreSerializer, responses={201: shapes.ScoreSerializer})
    def post(self, request: Request, conversation_id: UUID) -> Response:
        with access_to_write(request, conversation_id, shapes.NewScoreSerializer) as (writing, sent):
            return _one(actions.add_score(writing, **sent), writing.member, 201)


class ScoreView(APIView):
    @extend_schema(operation_id="delete_score", responses={204: None})
    def delete(self, request: Request, score_id: UUID) -> Response:
        return _delete(request, AnnotationKind.SCORE, score_id)


def _list(request: Request, conversation_id: UUID, kind: AnnotationKind) -> Response:
    conversation, standing = access_conversation(request, conversation_id, need=READ_PAYLOADS)
    rows, cursor = slice_of(annotations_of(conversation, kind), read_query(request, PageQuerySerializer))
    shown = show(keyring_of(standing.member.tenant_id), rows, standing.member.id)
    return page(request, _SHAPES[kind](shown, many=True).data, cursor)


def _one(row: Annotation, member: Member, status: int) -> Response:
    [shown] = show(keyring_of(member.tenant_id), [row], member.id)
    return Response(_SHAPES[row.kind](shown).data, status)


def _delete(request: Request, kind: AnnotationKind, annotation_id: UUID) -> Response:
    row, standing = access_annotation(request, kind, annotation_id)
    is_own_or_shared = kind is AnnotationKind.TAG or row.author_id == standing.member.id
    if not (is_own_or_shared or standing.may(MODERATE)):
        raise PermissionDenied(f"Only its author or an admin may delete a {kind}.")
    with locked(row) as row:
        row.delete()
    return Response(status=204)
