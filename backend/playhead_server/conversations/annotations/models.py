from django.db import models

from playhead_server.conversations.models import Conversation
from playhead_server.tenancy.models import Member, Project


class AnnotationKind(models.TextChoices):
    NOTE = "note"
    TAG = "tag"
    SCORE = "score"


class Source(models.TextChoices):
    UI = "ui"
    API = "api"
    SDK = "sdk"
    EVALUATION = "evaluation"
    IMPORT = "import"


class Annotation(models.Model):
    """A note, a tag or a score. Rows are written only under the project's lock."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    # For a score of a trace that has not arrived, the trace's key, which no conversation has yet.
    conversation = models.ForeignKey(
        Conversation, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )
    # The trace that it moves with. Without a span, it is about the conversation that holds that trace.
    trace_key = models.UUIDField(null=True)
    span_id = models.BigIntegerField(null=True)
    kind = models.TextField(choices=AnnotationKind)
    source = models.TextField(choices=Source)
    author = models.ForeignKey(
        Member, models.DO_NOTHING, related_name="+", null=True, db_constraint=False, db_index=False
    )
    created_ns = models.BigIntegerField()
    edited_ns = models.BigIntegerField(null=True)
    name_hash = models.UUIDField(null=True)
    value = models.FloatField(null=True)
    encrypted_body = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(fields=["conversation", "kind", "created_ns"], name="annotations_by_conversation"),
            models.Index(fields=["trace_key"], name="annotations_by_trace"),
            models.Index(fields=["name_hash", "value"], name="annotations_by_name"),
            models.Index(fields=["project", "kind"], name="annotations_by_project"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["conversation", "name_hash"], condition=models.Q(kind="tag"), name="one_tag_per_name"
            )
        ]
