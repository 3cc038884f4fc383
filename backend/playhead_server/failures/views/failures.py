from uuid import UUID

from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import PageQuerySerializer, page, page_of
from playhead_server.conversations.access import access_conversation
from playhead_server.failures import marking
from playhead_server.failures.access import access_failure
from playhead_server.failures.models import Failure, Proof
from playhead_server.failures.secrecy import FailureSecret
from playhead_server.failures.serializers import (
    FailureQuerySerializer,
    FailureSerializer,
    NewFailureSerializer,
    ProofSerializer,
)
from playhead_server.failures.showing import proofs, show_failures, show_proofs
from playhead_server.failures.views.paging import newest
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_reading
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import EXPERIMENT, READ_PAYLOADS


def _answer_with(failure: Failure, status: int = 200) -> Response:
    return Response(FailureSerializer(show_failures(keyring_of(failure.project.tenant_id), [failure])[0]).data, status)


def _page(request: Request, tenant_id: UUID, rows: list[Failure], cursor: str | None) -> Response:
    return page(request, FailureSerializer(show_failures(keyring_of(tenant_id), rows), many=True).data, cursor)


class ConversationFailuresView(APIView):
    @extend_schema(
        operation_id="list_conversation_failures",
        parameters=[PageQuerySerializer],
        responses=page_of(FailureSerializer),
    )
    def get(self, request: Request, conversation_id: UUID) -> Response:
        """The newest first."""
        conversation, standing = access_conversation(request, conversation_id, need=READ_PAYLOADS)
        rows = marking.failures().filter(keep__conversation_id=conversation.id)
        return _page(request, standing.member.tenant_id, *newest(rows, read_query(request, PageQuerySerializer)))

    @extend_schema(operation_id="mark_failure", request=NewFailureSerializer, responses={201: FailureSerializer})
    def post(self, request: Request, conversation_id: UUID) -> Response:
        """It keeps the conversation past retention, but not past erasure."""
        conversation, standing = access_conversation(request, conversation_id, need=EXPERIMENT)
        sent = read_json_body(request, NewFailureSerializer)
        return _answer_with(marking.mark(request, conversation, standing.member, sent), 201)


class ProjectFailuresView(APIView):
    @extend_schema(
        operation_id="list_failures", parameters=[FailureQuerySerializer], responses=page_of(FailureSerializer)
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        """The newest first."""
        project, _ = access_project(request, project_id, need=READ_PAYLOADS)
        query, rows = read_query(request, FailureQuerySerializer), marking.failures().filter(project=project)
        if "status" in query:
            is_proven = Exists(Proof.objects.filter(failure_id=OuterRef("id")))
            rows = rows.filter(is_proven if query["status"] == "verified" else ~is_proven)
        found, cursor = newest(rows, query)
        if found:
            record_reading(request, project, Action.FAILURES_LISTED, project.id)
        return _page(request, project.tenant_id, found, cursor)


class FailureView(APIView):
    @extend_schema(operation_id="get_failure", responses=FailureSerializer)
    def get(self, request: Request, failure_id: UUID) -> Response:
        return _answer_with(access_failure(request, failure_id, need=READ_PAYLOADS)[0])

    @extend_schema(operation_id="withdraw_failure", responses={204: None})
    def delete(self, request: Request, failure_id: UUID) -> Response:
        """With its results and proofs. An admin may, and so may its author while it has no proof."""
        marking.withdraw(request, *access_failure(request, failure_id, need=EXPERIMENT))
        return Response(status=204)


class ProofView(APIView):
    @extend_schema(operation_id="get_proof", responses=ProofSerializer)
    def get(self, request: Request, proof_id: UUID) -> Response:
        proof = get_object_or_404(proofs(), id=proof_id)
        failure, standing = access_failure(request, proof.failure_id, need=READ_PAYLOADS)
        keyring = keyring_of(standing.member.tenant_id)
        validator = FailureSecret.FAILURE.decrypt(keyring, failure.id, failure.encrypted_body)["validator"]
        return Response(ProofSerializer(show_proofs(keyring, [proof], {failure.id: validator})[0]).data)
