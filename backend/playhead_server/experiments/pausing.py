"""A run stops at a step, and polls until someone decides what becomes of it."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce, Length
from django.utils import timezone
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from playhead_server.api.problems import Conflict
from playhead_server.experiments.arming import audit, locked
from playhead_server.experiments.limits import MAX_PAUSES, MAX_VALUES_BYTES
from playhead_server.experiments.models import Experiment, Pause, Status
from playhead_server.experiments.plans import Position, check_change, fork_among
from playhead_server.experiments.redacting import Redaction
from playhead_server.experiments.running import require
from playhead_server.experiments.secrecy import ExperimentSecret
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member

_PAGE_BYTES = 2 * MAX_VALUES_BYTES


def pauses_of(experiment: Experiment) -> QuerySet[Pause]:
    return Pause.objects.filter(experiment=experiment).select_related("decided_by__user").order_by("created_at", "id")


def page_of_pauses(experiment: Experiment, start: int, most: int) -> tuple[list[Pause], bool]:
    """And whether there are more."""
    size = Length("encrypted_call") + Coalesce(Length("encrypted_decision"), 0)
    sizes = list(pauses_of(experiment).values_list(size, flat=True))[start:]
    fitting = sum(before < _PAGE_BYTES for before in accumulate(sizes[:most], initial=0))
    fitting = min(fitting, most, len(sizes))
    return list(pauses_of(experiment)[start : start + fitting]) if fitting else [], fitting < len(sizes)


def pause(experiment: Experiment, pause_id: UUID, call: Mapping[str, Any]) -> Pause:
    """Sent again, it changes nothing."""
    positions = experiment.positions
    if positions.get(call["event_id"]) not in [positions[event_id] for event_id in experiment.paused_steps]:
        raise ParseError("event_id: The experiment does not pause at this step.")
    keyring = keyring_of(experiment.project.tenant_id)
    encrypted = ExperimentSecret.CALL.encrypt(
        keyring, pause_id, Redaction(keyring, experiment.project_id).of_call(call)
    )
    with locked(experiment) as current:
        require(current, Status.RUNNING)
        if earlier := pauses_of(current).filter(id=pause_id).first():
            return earlier
        if pauses_of(current).count() >= MAX_PAUSES:
            raise Conflict(f"A run can pause at most {MAX_PAUSES} times.")
        try:
            with transaction.atomic():
                return Pause.objects.create(
                    id=pause_id,
                    project_id=current.project_id,
                    experiment=current,
                    encrypted_call=encrypted,
                    created_at=timezone.now(),
                    **{name: call[name] for name in ("event_id", "kind", "will_run_live")},
                )
        except IntegrityError:
            raise Conflict("That id is taken. Give each pause a random one.") from None


def decide(request: Request, pause: Pause, member: Member, decision: Mapping[str, Any]) -> Pause:
    keyring = keyring_of(member.tenant_id)
    decision = Redaction(keyring, pause.project_id).of_change(decision)
    check_change(decision, is_request=Position(*pause.experiment.positions[pause.event_id]).is_request)
    pause.encrypted_decision = ExperimentSecret.DECISION.encrypt(keyring, pause.id, decision)
    pause.decided_by, pause.decided_at = member, timezone.now()
    with locked(pause.experiment) as experiment:
        if not Pause.objects.filter(id=pause.id, decided_at=None).exists():
            raise Conflict("This pause has already been decided.")
        require(experiment, Status.RUNNING)
        pause.save(update_fields=["encrypted_decision", "decided_by", "decided_at"])
        if decision["action"] != "keep":
            _note_change(experiment, pause.event_id)
        audit(request, experiment, Action.EXPERIMENT_STEERED, decision=decision["action"])
    return pause


def _note_change(experiment: Experiment, event_id: str) -> None:
    experiment.fork_event_id = fork_among(experiment.positions, filter(None, [experiment.fork_event_id, event_id]))
    experiment.save(update_fields=["fork_event_id"])
    experiment.branch.changes += 1
    experiment.branch.save(update_fields=["changes"])
