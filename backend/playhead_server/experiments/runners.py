"""Runners fetch launch codes and nothing else: what they run was fixed when they were started."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.request import Request

from playhead_server.api.problems import Conflict
from playhead_server.db.locks import project_lock
from playhead_server.experiments import limits
from playhead_server.experiments.access import token_of
from playhead_server.experiments.models import Experiment, Runner, Status, is_armed
from playhead_server.experiments.secrecy import ExperimentSecret
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.credentials import LAUNCH_CODE_PREFIX, digest_of, new_secret
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member, Project

# Most polls then only read.
_NOTE_POLL_EVERY = timedelta(seconds=3)


def register(request: Request, project: Project, owner: Member, sent: Mapping[str, Any]) -> Runner:
    key, now = uuid4(), timezone.now()
    description = {name: value for name, value in sent.items() if name != "is_shared"}
    encrypted = ExperimentSecret.RUNNER.encrypt(keyring_of(project.tenant_id), key, description)
    with project_lock(project.id):
        own = Runner.objects.filter(project=project)
        if own.count() >= limits.MAX_RUNNERS:
            own.filter(last_seen_at__lte=now - limits.LOST_AFTER).delete()
        if own.count() >= limits.MAX_RUNNERS:
            raise Conflict(f"A project can have at most {limits.MAX_RUNNERS} runners at a time.")
        record(request, project, Action.RUNNER_REGISTERED, key, is_shared=sent["is_shared"])
        return own.create(
            id=key,
            project=project,
            owner=owner,
            encrypted_description=encrypted,
            is_shared=sent["is_shared"],
            last_seen_at=now,
        )


def poll(request: Request, runner: Runner, *, is_busy: bool) -> str | None:
    """The launch code of its oldest waiting experiment. It is made only now, so that it is never stored."""
    now, waiting = timezone.now(), _armed_for(runner).filter(launch_digest=None)
    if is_busy != runner.is_busy or runner.last_seen_at <= now - _NOTE_POLL_EVERY:
        Runner.objects.filter(id=runner.id).update(is_busy=is_busy, last_seen_at=now)
        if waiting.exists():
            with project_lock(runner.project_id):
                waiting.update(expires_at=now + limits.LOST_AFTER)
    if is_busy or (oldest := waiting.order_by("created_at").values_list("id", flat=True).first()) is None:
        return None
    code = new_secret(LAUNCH_CODE_PREFIX)
    is_taken = waiting.filter(id=oldest).update(
        launch_digest=digest_of(code),
        host_id=runner.owner_id,
        host_token=token_of(request),
        expires_at=now + limits.LAUNCH_CODE_LIFETIME,
    )
    return code if is_taken else None


def remove(request: Request, runner: Runner) -> None:
    """What was waiting for it is cancelled."""
    with project_lock(runner.project_id):
        _armed_for(runner).update(ending=Status.CANCELLED, ended_at=timezone.now())
        record(request, runner.project, Action.RUNNER_REMOVED, runner.id)
        Runner.objects.filter(id=runner.id).delete()


def _armed_for(runner: Runner) -> QuerySet[Experiment]:
    return Experiment.objects.filter(is_armed(), runner_id=runner.id)
