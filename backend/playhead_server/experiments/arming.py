"""What members do to an experiment."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Max
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from playhead_server.api.problems import Conflict
from playhead_server.conversations import ids
from playhead_server.conversations.access import find_again, first_turn_of
from playhead_server.conversations.branches.descent import descend
from playhead_server.conversations.models import Branch, Conversation
from playhead_server.conversations.texts import Text
from playhead_server.crypto.keyring import Keyring
from playhead_server.db.locks import project_lock
from playhead_server.experiments import limits
from playhead_server.experiments.access import token_of, usable_runners
from playhead_server.experiments.errors import not_now
from playhead_server.experiments.models import Experiment, Purpose, Status, is_armed, is_running
from playhead_server.experiments.plans import Checked, check_plan, fork_among
from playhead_server.experiments.redacting import Redaction
from playhead_server.experiments.repeating import first_of_series
from playhead_server.experiments.secrecy import ExperimentSecret
from playhead_server.experiments.showing import experiments
from playhead_server.experiments.signals import armed
from playhead_server.ingest.models import Batch
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.credentials import LAUNCH_CODE_PREFIX, digest_of, new_secret
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member


def arm(
    request: Request,
    parent: Conversation,
    author: Member,
    plan: Mapping[str, Any],
    *,
    purpose: Purpose = Purpose.EXPERIMENT,
    series_id: UUID | None = None,
) -> tuple[Experiment, str | None]:
    """Returns the launch code too, unless a runner is to fetch one."""
    keyring, project, runner_id = keyring_of(author.tenant_id), parent.project, plan.get("runner_id")
    if runner_id and not usable_runners(project.id, author).filter(id=runner_id).exists():
        raise ParseError("runner_id: No such runner is waiting, or it is not shared with you.")
    first_turn = first_turn_of(parent)
    plan = {**plan, "edits": list(map(Redaction(keyring, project.id).of_change, plan.get("edits", [])))}
    checked = check_plan(parent, plan)
    experiment = _new_experiment(keyring, project.id, plan, checked)
    experiment.author, experiment.author_token = author, token_of(request)
    experiment.purpose, experiment.repeat_of = purpose, series_id or first_of_series(keyring, parent, plan)
    code = None if runner_id else new_secret(LAUNCH_CODE_PREFIX)
    experiment.launch_digest = code and digest_of(code)
    with project_lock(project.id):
        current = find_again(parent, first_turn)
        _require_room(current, purpose)
        branch_id = ids.branch_key(keyring, project.id, experiment.branch_name)
        experiment.branch = Branch.objects.create(
            id=branch_id,
            project=project,
            parent_id=current.id,
            encrypted_label=Text.BRANCH_LABEL.encrypt(keyring, branch_id, plan.get("label", "")),
            changes=len(experiment.edited_steps),
            is_reconstructed=checked.is_reconstructed,
        )
        descend(branch_id, current)
        experiment.save(force_insert=True)
        armed.send(Experiment, experiment=experiment)
        audit(request, experiment, Action.EXPERIMENT_ARMED)
    return experiment, code


def rename(request: Request, experiment: Experiment, label: str) -> Experiment:
    encrypted = Text.BRANCH_LABEL.encrypt(keyring_of(experiment.project.tenant_id), experiment.branch_id, label)
    with locked(experiment) as current:
        current.branch.encrypted_label = encrypted
        current.branch.save(update_fields=["encrypted_label"])
        audit(request, current, Action.EXPERIMENT_RENAMED)
    return current


def cancel(request: Request, experiment: Experiment) -> Experiment:
    """A run stops at its next check-in, and so before its next live call."""
    with locked(experiment) as current:
        if current.status in (Status.ARMED, Status.RUNNING):
            end(current, Status.CANCELLED)
            audit(request, current, Action.EXPERIMENT_CANCELLED)
        elif current.status is not Status.CANCELLED:
            raise not_now(current.status)
    return current


def end(experiment: Experiment, status: Status) -> None:
    """One that is over keeps its status and its time. Call it under the lock."""
    inbox = Batch.objects.filter(tenant_id=experiment.project.tenant_id)
    experiment.last_batch_id = inbox.aggregate(last=Max("id", default=0))["last"]
    over = experiment.end
    experiment.ending, experiment.ended_at = (experiment.status, over) if over else (status, timezone.now())
    experiment.save(update_fields=["ending", "ended_at", "last_batch_id"])


@contextmanager
def locked(experiment: Experiment) -> Iterator[Experiment]:
    """It may have changed, or been erased, since the request fetched it."""
    with project_lock(experiment.project_id):
        yield get_object_or_404(experiments(), id=experiment.id)


def audit(request: Request, experiment: Experiment, action: Action, **details: Any) -> None:
    if experiment.purpose != Purpose.EXPERIMENT:
        details["purpose"] = str(experiment.purpose)
    record(
        request, experiment.project, action, experiment.branch.parent_id, experiment_id=str(experiment.id), **details
    )


def _new_experiment(keyring: Keyring, project_id: UUID, plan: Mapping[str, Any], checked: Checked) -> Experiment:
    key, now, edits = uuid4(), timezone.now(), plan.get("edits", [])
    checkpoint_id, runner_id = plan.get("checkpoint_id"), plan.get("runner_id")
    return Experiment(
        id=key,
        project_id=project_id,
        runner_id=runner_id,
        hold=plan.get("hold", "all"),
        edited_steps=[{"event_id": edit["event_id"], "action": edit["action"]} for edit in edits],
        paused_steps=list(dict.fromkeys(plan.get("pauses", []))),
        positions=checked.positions,
        fork_event_id=fork_among(checked.positions, (edit["event_id"] for edit in edits)),
        encrypted_edits=ExperimentSecret.EDITS.encrypt(keyring, key, edits),
        encrypted_checkpoint_id=ExperimentSecret.CHECKPOINT_ID.encrypt(keyring, key, checkpoint_id)
        if checkpoint_id
        else None,
        created_at=now,
        # A runner's polls put this off.
        expires_at=now + (limits.LOST_AFTER if runner_id else limits.LAUNCH_CODE_LIFETIME),
    )


def _require_room(parent: Conversation, purpose: Purpose) -> None:
    own = Experiment.objects.filter(project_id=parent.project_id)
    if own.filter(is_armed() | is_running()).count() >= limits.MAX_OPEN_EXPERIMENTS:
        raise Conflict(
            f"A project can have at most {limits.MAX_OPEN_EXPERIMENTS} experiments that are armed or running. "
            "Cancel some, or let them expire."
        )
    forks = own.filter(branch__parent_id=parent.id).exclude(purpose=Purpose.REGRESSION)
    if purpose is not Purpose.REGRESSION and forks.count() >= limits.MAX_EXPERIMENTS_A_CONVERSATION:
        raise Conflict(f"A conversation can have at most {limits.MAX_EXPERIMENTS_A_CONVERSATION:,} experiments.")
