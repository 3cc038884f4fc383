"""The one path behind HTTP and gRPC. Only those two know status codes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from playhead_server.ingest import inbox
from playhead_server.otlp.errors import BadExport
from playhead_server.otlp.spans import Export
from playhead_server.tenancy.credentials import API_TOKEN_PREFIX, bearer_secret, project_of_ingest_key
from playhead_server.tenancy.models import Project

logger = logging.getLogger(__name__)
RETRY_AFTER_SECONDS = 1


class Unauthorised(BadExport):
    pass


class TryLater(Exception):
    pass


@contextmanager
def trouble_as_retry() -> Iterator[None]:
    """Exporters drop a batch that meets an internal error, so whatever goes wrong here asks for another try."""
    try:
        yield
    except (BadExport, TryLater):
        raise
    except Exception:
        logger.exception("An export was not stored")
        raise TryLater("The spans could not be stored just now. Send them again.") from None


def admit(authorization: str) -> Project:
    """Decide, before reading a request, which project it is for."""
    secret = bearer_secret(authorization)
    if not secret:
        raise Unauthorised("Send an ingest key as `Authorization: Bearer ...`.")
    if secret.startswith(API_TOKEN_PREFIX):
        raise Unauthorised("That is an API token. Spans are sent with an ingest key.")
    if (project := project_of_ingest_key(secret)) is None:
        raise Unauthorised("The ingest key is unknown or revoked.")
    if inbox.is_full(project.tenant_id):
        raise TryLater("Too many of this tenant's spans are waiting to be indexed. Send these again shortly.")
    return project


def accept(project: Project, export: Export) -> ExportTraceServiceResponse:
    """Returns only once the valid spans are durable."""
    if export.spans:
        inbox.store(project, export.spans)
    response = ExportTraceServiceResponse()
    if export.rejected:
        response.partial_success.rejected_spans = export.rejected.total()
        response.partial_success.error_message = export.rejection_message()
    return response
