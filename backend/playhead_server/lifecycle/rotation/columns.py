"""Every column that is encrypted under a tenant's data key. A test fails if one is left out."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import QuerySet

from playhead_server.conversations.texts import Text
from playhead_server.experiments.secrecy import ExperimentSecret
from playhead_server.failures.secrecy import FailureSecret


@dataclass(frozen=True)
class Column:
    table: str
    name: str
    purpose: str
    bound_to: str = "id"
    """The column with the id that the value was encrypted with."""
    owner: str = "project_id"
    """Or `tenant_id`, where rows are written without the project's lock."""

    @property
    def label(self) -> str:
        return f"{self.table}.{self.name}"

    def rows(self, **conditions: Any) -> QuerySet[Any]:
        found: QuerySet[Any] = apps.get_model(self.table)._default_manager.filter(**conditions)
        return found

    def rows_of(self, tenant_id: UUID) -> QuerySet[Any]:
        return self.rows(**{"tenant_id" if self.owner == "tenant_id" else "project__tenant_id": tenant_id})


COLUMNS = (
    # Before the inbox, to which a retry moves these as they are.
    Column("ingest.Quarantined", "blob", "batch", bound_to="blob_id"),
    Column("ingest.Batch", "blob", "batch", bound_to="blob_id", owner="tenant_id"),
    Column("storage.Chunk", "blob", "chunk"),
    # A segment's bytes are under this key of its own, and stay as they are, in the database or the object store.
    Column("storage.Segment", "wrapped_key", "segment key"),
    Column("conversations.Trace", "encrypted_title", Text.TITLE, bound_to="key"),
    Column("conversations.Conversation", "encrypted_external_id", Text.CONVERSATION_ID),
    Column("conversations.EndUser", "encrypted_external_id", Text.END_USER_ID, owner="tenant_id"),
    Column("annotations.Annotation", "encrypted_body", "annotation"),
    Column("saved_views.SavedView", "encrypted_body", "saved view"),
    Column("keeps.Keep", "encrypted_reason", "hold reason"),
    Column("conversations.Branch", "encrypted_label", Text.BRANCH_LABEL),
    Column("experiments.Experiment", "encrypted_edits", ExperimentSecret.EDITS),
    Column("experiments.Experiment", "encrypted_checkpoint_id", ExperimentSecret.CHECKPOINT_ID),
    Column("experiments.Experiment", "encrypted_outcome", ExperimentSecret.OUTCOME),
    Column("experiments.Pause", "encrypted_call", ExperimentSecret.CALL),
    Column("experiments.Pause", "encrypted_decision", ExperimentSecret.DECISION),
    Column("experiments.Runner", "encrypted_description", ExperimentSecret.RUNNER),
    Column("failures.Failure", "encrypted_body", FailureSecret.FAILURE),
    Column("failures.Run", "encrypted_origin", FailureSecret.ORIGIN),
    Column("failures.Run", "encrypted_result", FailureSecret.RESULT),
    Column("failures.Quote", "encrypted_text", FailureSecret.QUOTE, bound_to="run_id"),
    Column("failures.Proof", "encrypted_body", FailureSecret.PROOF),
    Column("redaction.RuleSet", "encrypted_rules", "redaction rules", bound_to="project_id"),
    Column("alerts.Destination", "encrypted_address", "alert address"),
    Column("alerts.Destination", "encrypted_secret", "alert secret"),
)
