"""Experiments, pauses and runners, in the shapes that their serializers take."""

from collections.abc import Sequence
from typing import Any

from django.db.models import DateTimeField, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404

from playhead_server.conversations.branches.reading import label_of
from playhead_server.conversations.models import Conversation
from playhead_server.crypto.keyring import Keyring
from playhead_server.experiments.limits import LOST_AFTER
from playhead_server.experiments.models import Experiment, Pause, Runner, Status
from playhead_server.experiments.secrecy import ExperimentSecret
from playhead_server.ingest.models import Batch
from playhead_server.tenancy.models import Member

Shown = dict[str, Any]


def experiments() -> QuerySet[Experiment]:
    """Their edits' values, which may be megabytes, are fetched when they are used."""
    return Experiment.objects.select_related("branch", "project", "author__user").defer("encrypted_edits")


def show_experiments(keyring: Keyring, rows: Sequence[Experiment]) -> list[Shown]:
    # Before the branches, so that `has_branch` is final once `is_indexed` is true.
    ends = {row.id: row.end for row in rows}
    inbox = Batch.objects.filter(tenant_id=keyring.tenant_id, project_id=OuterRef("project_id"))
    awaited = inbox.filter(Q(id__lte=OuterRef("last_batch_id")) | Q(received_at__lte=OuterRef("over_at")))
    unindexed = set(
        Experiment.objects.filter(id__in=[key for key, end in ends.items() if end])
        .alias(over_at=Coalesce("ended_at", F("checked_in_at") + LOST_AFTER, output_field=DateTimeField()))
        .filter(Exists(awaited), started_at__isnull=False)
        .values_list("id", flat=True)
    )
    branches = Conversation.objects.filter(id__in=[row.branch_id for row in rows], event_count__gt=0)
    present = set(branches.values_list("id", flat=True))
    paused = set(Pause.objects.filter(experiment_id__in=ends, decided_at=None).values_list("experiment_id", flat=True))
    return [
        _plain(keyring, row)
        | {
            "has_branch": row.branch_id in present,
            "is_indexed": ends[row.id] is not None and row.id not in unindexed,
            "status": Status.PAUSED if row.id in paused and row.status is Status.RUNNING else row.status,
        }
        for row in rows
    ]


def show_experiment(keyring: Keyring, row: Experiment) -> Shown:
    """With its edits' values."""
    blob = Experiment.objects.filter(id=row.id).values_list("encrypted_edits", flat=True).first()
    if blob is None:
        raise Http404
    return show_experiments(keyring, [row])[0] | {"edits": ExperimentSecret.EDITS.decrypt(keyring, row.id, blob)}


def show_pause(keyring: Keyring, row: Pause) -> Shown:
    call: Shown = ExperimentSecret.CALL.decrypt(keyring, row.id, row.encrypted_call)
    return call | {
        **_columns(row, "id", "experiment_id", "event_id", "kind", "will_run_live", "created_at", "decided_at"),
        "decision": ExperimentSecret.DECISION.decrypt(keyring, row.id, row.encrypted_decision),
        "decided_by": email_of(row.decided_by),
    }


def show_runner(keyring: Keyring, row: Runner) -> Shown:
    description: Shown = ExperimentSecret.RUNNER.decrypt(keyring, row.id, row.encrypted_description)
    return description | _columns(row, "id", "is_shared", "is_busy", "last_seen_at") | {"owner": email_of(row.owner)}


def _plain(keyring: Keyring, row: Experiment) -> Shown:
    return {
        **_columns(row, "id", "project_id", "branch_id", "runner_id", "hold", "fork_event_id"),
        **_columns(row, "purpose", "repeat_of", "created_at", "started_at", "expires_at"),
        **_columns(row.branch, "parent_id", "changes", "is_combined"),
        "ended_at": row.end,
        "label": label_of(keyring, row.branch),
        "author": email_of(row.author),
        "edits": row.edited_steps,
        "pauses": row.paused_steps,
        "checkpoint_id": ExperimentSecret.CHECKPOINT_ID.decrypt(keyring, row.id, row.encrypted_checkpoint_id),
        "outcome": ExperimentSecret.OUTCOME.decrypt(keyring, row.id, row.encrypted_outcome),
    }


def _columns(row: object, *names: str) -> Shown:
    return {name: getattr(row, name) for name in names}


def email_of(member: Member | None) -> str | None:
    return member.user.email if member else None
