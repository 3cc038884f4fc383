"""Rows are created and deleted only under the project's lock, since erasure must find them all."""

from uuid import UUID

from django.db import models

from playhead_server.conversations.keeps.models import Keep
from playhead_server.db.relations import PASSING, UNCHECKED
from playhead_server.experiments.models import Purpose, Status
from playhead_server.tenancy.models import Member, Project


class Outcome(models.TextChoices):
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"


class Source(models.TextChoices):
    PREDICATE = "predicate"
    COMMAND = "command"
    PERSON = "person"
    JUDGE = "judge"
    SERVICE = "service"


class Failure(models.Model):
    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, related_name="+", db_index=False, **UNCHECKED)
    # It names the conversation, and follows it into any that it joins.
    keep = models.OneToOneField(Keep, related_name="+", **UNCHECKED)
    author = models.ForeignKey(Member, **PASSING)
    created_at = models.DateTimeField()
    encrypted_body = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["project", "created_at", "id"], name="failures_by_age")]

    @property
    def conversation_id(self) -> UUID:
        keep: Keep = self.keep
        return keep.conversation_id


class Run(models.Model):
    """An experiment, as one failure sees it. The row outlasts the experiment and its recording."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, related_name="+", **UNCHECKED)
    failure = models.ForeignKey(Failure, related_name="runs", db_index=False, **UNCHECKED)
    experiment_id = models.UUIDField()
    branch_id = models.UUIDField(db_index=True)
    purpose = models.TextField(choices=Purpose)
    # The run whose branch it starts from. Null where that is the failed conversation.
    previous = models.ForeignKey("self", **PASSING)
    series_id = models.UUIDField()
    author = models.ForeignKey(Member, **PASSING)
    created_at = models.DateTimeField()
    encrypted_origin = models.BinaryField(null=True)
    inherited_changes = models.IntegerField(default=0)

    # When the job may look at it. Null once it has ended and has been looked at, which fills in the next three.
    due_at = models.DateTimeField(null=True)
    status = models.TextField(choices=Status, default=Status.LOST)
    counts = models.JSONField(null=True)
    own_changes = models.IntegerField(default=0)

    # Its result, which is written once.
    outcome = models.TextField(choices=Outcome, null=True)
    source = models.TextField(choices=Source, null=True)
    is_refused = models.BooleanField(default=False)
    judged_by = models.ForeignKey(Member, **PASSING)
    judged_at = models.DateTimeField(null=True)
    encrypted_result = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment_id", "failure"], name="one_run_per_experiment")]
        indexes = [
            models.Index(fields=["failure", "created_at", "id"], name="runs_by_age"),
            models.Index(fields=["failure", "purpose", "created_at", "id"], name="runs_by_purpose"),
            models.Index(fields=["series_id"], name="runs_by_series"),
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="due_runs"),
        ]


class Quote(models.Model):
    """The part of a result's reason that may repeat the run's recording, and so goes with that."""

    run = models.OneToOneField(Run, primary_key=True, related_name="quote", **UNCHECKED)
    project = models.ForeignKey(Project, related_name="+", **UNCHECKED)
    encrypted_text = models.BinaryField()


class Proof(models.Model):
    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, related_name="+", **UNCHECKED)
    failure = models.ForeignKey(Failure, related_name="proofs", **UNCHECKED)
    run = models.OneToOneField(Run, related_name="proof", **UNCHECKED)
    created_at = models.DateTimeField()
    encrypted_body = models.BinaryField()
