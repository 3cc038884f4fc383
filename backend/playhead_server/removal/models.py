"""These rows outlive what they are about, so none has a checked foreign key. They name people by keyed hash alone."""

from django.db import models


class Scope(models.TextChoices):
    END_USERS = "end_users"
    CONVERSATIONS = "conversations"
    PROJECT = "project"
    TENANT = "tenant"


DELETIONS = (Scope.PROJECT, Scope.TENANT)


class Stage(models.TextChoices):
    WAITING = "waiting", "For the batches that were acknowledged before it to be indexed."
    ERASING = "erasing", "Rows, chunks and segments."
    CLEARING = "clearing", "Shared segments are rewritten, objects deleted and tombstones saved."
    HELD = "held", "All is gone but what a legal hold keeps."
    DONE = "done"


class Erasure(models.Model):
    id = models.UUIDField(primary_key=True)
    tenant_id = models.UUIDField(db_index=True)
    scope = models.TextField(choices=Scope)
    project_id = models.UUIDField(null=True)
    requester_id = models.UUIDField()
    requester = models.TextField()
    requested_at = models.DateTimeField()
    last_batch_id = models.BigIntegerField()
    # How many ids it was given, and how many turns they led to at the time.
    asked = models.IntegerField()
    expected_turns = models.BigIntegerField()

    stage = models.TextField(choices=Stage, default=Stage.WAITING)
    # It was found in the object store after the database had been restored.
    is_restored = models.BooleanField(default=False)
    # Null once it is done.
    due_at = models.DateTimeField(null=True, db_index=True)
    counts = models.JSONField(default=dict)
    failures = models.IntegerField(default=0)
    problem = models.TextField(null=True)
    # As text, which keeps the order of its fields.
    receipt = models.TextField(null=True)
    # A span that comes late, or a restore, gives it more to do. Its receipt stands.
    is_complete = models.BooleanField(default=False)


class Buried(models.TextChoices):
    END_USER = "end_user"
    CONVERSATION = "conversation"
    TRACE = "trace"


class Progress(models.TextChoices):
    DUE = "due"
    APPLIED = "applied"
    SPARED = "spared", "A legal hold keeps what it stands for."


class Tombstone(models.Model):
    """Nothing of a trace comes back; nor does a turn that names an end user or conversation and began before."""

    pk = models.CompositePrimaryKey("key", "erasure_id")
    key = models.UUIDField()
    erasure = models.ForeignKey(
        Erasure, models.DO_NOTHING, related_name="tombstones", db_constraint=False, db_index=False
    )
    kind = models.TextField(choices=Buried)
    # Null for an end user.
    project_id = models.UUIDField(null=True)
    progress = models.TextField(choices=Progress)
    is_saved = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["erasure"], condition=models.Q(is_saved=False), name="unsaved_tombstones"),
            models.Index(fields=["erasure", "progress", "kind"], name="tombstones_by_progress"),
        ]


class TombstoneFile(models.Model):
    """One in the object store whose tombstones this database has. Any other was written after its last backup."""

    key = models.TextField(primary_key=True)
