"""What a run tells the service."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.utils import timezone
from rest_framework.request import Request

from playhead_server.conversations.branches.descent import sources_of
from playhead_server.conversations.models import Trace
from playhead_server.experiments.arming import audit, end, locked
from playhead_server.experiments.errors import not_now
from playhead_server.experiments.models import Experiment, Status, is_running
from playhead_server.experiments.redacting import Redaction
from playhead_server.experiments.secrecy import ExperimentSecret
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.credentials import RUN_TOKEN_PREFIX, digest_of, new_secret
from playhead_server.tenancy.keyrings import keyring_of

# Most check-ins then only read.
_NOTE_CHECK_IN_EVERY = timedelta(seconds=1)


def launch(request: Request, experiment: Experiment) -> tuple[Experiment, str]:
    """Spends the launch code, and returns the run token. Of two requests at once, one is refused."""
    with locked(experiment) as current:
        require(current, Status.ARMED)
        token = new_secret(RUN_TOKEN_PREFIX)
        current.run_digest = digest_of(token)
        current.started_at = current.checked_in_at = timezone.now()
        current.save(update_fields=["run_digest", "started_at", "checked_in_at"])
        audit(request, current, Action.EXPERIMENT_LAUNCHED)
    return current, token


def taken_trace_ids(experiment: Experiment) -> list[str]:
    traces = Trace.objects.filter(conversation_id__in=sources_of(experiment.branch_id)).order_by("id")
    return [trace_id.hex() for trace_id in traces.values_list("otlp_id", flat=True)]


def check_in(experiment: Experiment) -> None:
    require(experiment, Status.RUNNING)
    now = timezone.now()
    if experiment.checked_in_at and experiment.checked_in_at <= now - _NOTE_CHECK_IN_EVERY:
        Experiment.objects.filter(is_running(), id=experiment.id).update(checked_in_at=now)


def finish(experiment: Experiment, status: str, outcome: Mapping[str, Any]) -> Experiment:
    """The first outcome stands."""
    keyring = keyring_of(experiment.project.tenant_id)
    redacted = Redaction(keyring, experiment.project_id).of_outcome(outcome)
    encrypted = ExperimentSecret.OUTCOME.encrypt(keyring, experiment.id, redacted)
    with locked(experiment) as current:
        if current.encrypted_outcome is None:
            current.encrypted_outcome = encrypted
            current.save(update_fields=["encrypted_outcome"])
            current.branch.is_reconstructed |= outcome["is_reconstructed"]
            current.branch.save(update_fields=["is_reconstructed"])
            end(current, Status(status))
    return current


def require(experiment: Experiment, *statuses: Status) -> None:
    if (status := experiment.status) not in statuses:
        raise not_now(status)
