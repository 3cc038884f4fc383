"""Rows are created and deleted only under the project's lock, since erasure must find them all."""

from datetime import datetime

from django.db import models
from django.utils import timezone

from playhead_server.conversations.ids import BRANCH_PREFIX
from playhead_server.conversations.models import Branch
from playhead_server.db.relations import PASSING, UNCHECKED
from playhead_server.experiments.limits import LOST_AFTER
from playhead_server.tenancy.models import ApiToken, Member, Project

NOTHING_HELD = "none"


class Purpose(models.TextChoices):
    """All but the first are armed for a failure, with nothing held."""

    EXPERIMENT = "experiment"
    VERIFICATION = "verification"
    REGRESSION = "regression"


class Status(models.TextChoices):
    ARMED = "armed"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    STOPPED = "stopped"
    FAILED = "failed"
    CANCELLED = "cancelled"
    LOST = "lost"
    EXPIRED = "expired"


class Runner(models.Model):
    """A process on a member's machine that waits for experiments."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, related_name="+", **UNCHECKED)
    owner = models.ForeignKey(Member, **PASSING)
    encrypted_description = models.BinaryField()
    is_shared = models.BooleanField()
    is_busy = models.BooleanField(default=False)
    last_seen_at = models.DateTimeField()


class Experiment(models.Model):
    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, related_name="+", **UNCHECKED)
    branch = models.OneToOneField(Branch, related_name="experiment", **UNCHECKED)
    # Its launch code and run token work only while both the author and the runner's owner may experiment.
    author = models.ForeignKey(Member, **PASSING)
    author_token = models.ForeignKey(ApiToken, **PASSING)
    host = models.ForeignKey(Member, **PASSING)
    host_token = models.ForeignKey(ApiToken, **PASSING)
    runner_id = models.UUIDField(null=True, db_index=True)
    launch_digest = models.CharField(max_length=64, null=True, unique=True)
    run_digest = models.CharField(max_length=64, null=True, unique=True)

    purpose = models.TextField(choices=Purpose, default=Purpose.EXPERIMENT)
    # The first of its series.
    repeat_of = models.UUIDField(null=True)
    hold = models.TextField()
    # Each edit's event id and action. Their values are encrypted.
    edited_steps = models.JSONField()
    paused_steps = models.JSONField()
    # A `plans.Position` for each of those steps, under every id that it has.
    positions = models.JSONField()
    fork_event_id = models.TextField(null=True)
    encrypted_edits = models.BinaryField()
    encrypted_checkpoint_id = models.BinaryField(null=True)
    encrypted_outcome = models.BinaryField(null=True)

    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    started_at = models.DateTimeField(null=True)
    checked_in_at = models.DateTimeField(null=True)
    # These three are written by whoever ends it. One that expired or was lost ends with nobody there: see `status`.
    ending = models.TextField(choices=Status, null=True)
    ended_at = models.DateTimeField(null=True)
    last_batch_id = models.BigIntegerField(default=0)

    class Meta:
        # Regression runs make the table long, and arming counts those that are open.
        indexes = [models.Index(fields=["project"], condition=models.Q(ending=None), name="unended_experiments")]

    @property
    def status(self) -> Status:
        """A paused one is running here: only its pauses tell."""
        if self.ending:
            return Status(self.ending)
        if self.started_at is None:
            return Status.EXPIRED if self.end else Status.ARMED
        return Status.LOST if self.end else Status.RUNNING

    @property
    def end(self) -> datetime | None:
        deadline = self.checked_in_at + LOST_AFTER if self.checked_in_at else self.expires_at
        return self.ended_at or (deadline if deadline <= timezone.now() else None)

    @property
    def branch_name(self) -> str:
        return BRANCH_PREFIX + self.id.hex


def is_armed() -> models.Q:
    return models.Q(ending=None, started_at=None, expires_at__gt=timezone.now())


def is_running() -> models.Q:
    return models.Q(ending=None, checked_in_at__gt=timezone.now() - LOST_AFTER)


class Pause(models.Model):
    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, related_name="+", **UNCHECKED)
    experiment = models.ForeignKey(Experiment, related_name="pauses", **UNCHECKED)
    event_id = models.TextField()
    kind = models.TextField()
    will_run_live = models.BooleanField()
    encrypted_call = models.BinaryField()
    created_at = models.DateTimeField()
    encrypted_decision = models.BinaryField(null=True)
    decided_at = models.DateTimeField(null=True)
    decided_by = models.ForeignKey(Member, **PASSING)
