"""Give a run its result. The first stands, and a verification that passes makes a proof with it."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import uuid4

from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.request import Request

from playhead._failures.exit_codes import outcome_of
from playhead_server.analysis.validators.evidence import PASS
from playhead_server.api.problems import Conflict
from playhead_server.conversations.models import Branch, Conversation
from playhead_server.crypto.keyring import Keyring
from playhead_server.experiments.errors import not_now
from playhead_server.experiments.models import Purpose, Status
from playhead_server.experiments.redacting import Redaction
from playhead_server.experiments.showing import experiments, show_experiments
from playhead_server.failures.deciding import Case, Decision, Sent, decision_of, objection_to, source_for
from playhead_server.failures.evidence.conditions import conditions_of
from playhead_server.failures.evidence.scenario import digest_of
from playhead_server.failures.marking import audit, locked
from playhead_server.failures.models import Failure, Proof, Quote, Run, Source
from playhead_server.failures.secrecy import FailureSecret
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import SERVICE, Caller
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member

_TRIES = 3


class NotYet(Conflict):
    """The run has not ended, or its recording is still changing."""


class Gone(Conflict):
    """Its experiment was erased, or has expired."""


class _Moved(Exception):
    """The recording changed while it was read."""


def give_result(request: Request, failure: Failure, run: Run, member: Member, sent: Sent) -> None:
    body = FailureSecret.FAILURE.decrypt(keyring_of(member.tenant_id), failure.id, failure.encrypted_body)
    source = source_for(body["validator"], sent)
    stands = run if run.outcome else _settle(request, failure, run, source, sent, member)
    if stands and not _agrees(stands, source, sent):
        raise Conflict(f"This run already has a result, which stands: {stands.outcome}, by a {stands.source}.")


def give_result_unasked(failure: Failure, run: Run) -> None:
    """Only what needs nobody: a predicate's result, or the service's own."""
    body = FailureSecret.FAILURE.decrypt(keyring_of(failure.project.tenant_id), failure.id, failure.encrypted_body)
    source = source_for(body["validator"], {})
    _settle(SERVICE, failure, run, source if source is Source.PREDICATE else None, {}, None)


def _agrees(stands: Run, source: Source | None, sent: Sent) -> bool:
    if stands.source == Source.SERVICE or source not in (Source.PERSON, Source.COMMAND):
        return True
    wanted = sent["verdict"] if source is Source.PERSON else outcome_of(sent["exit_code"])
    # A check that passes after the agent's command has failed is stored as inconclusive.
    is_marked_down = source is Source.COMMAND and wanted == PASS and stands.status == Status.FAILED
    return stands.source == source and stands.outcome == ("inconclusive" if is_marked_down else wanted)


def _settle(
    caller: Caller, failure: Failure, run: Run, source: Source | None, sent: Sent, member: Member | None
) -> Run | None:
    """Returns the run as it stands if someone else gave it a result first."""
    keyring = keyring_of(failure.project.tenant_id)
    for _ in range(1 if source is Source.JUDGE else _TRIES):
        case = _read(keyring, failure, run)
        if (decision := objection_to(case)) is None and source:
            decision = decision_of(case, source, sent, partial(_note_asking, caller, failure, run, case))
        try:
            return _store(caller, failure, run, case, decision, member)
        except _Moved:
            continue
    raise NotYet("The run's recording changed while it was being judged. Ask again.")


def _note_asking(caller: Caller, failure: Failure, run: Run, case: Case) -> None:
    upstream = (case.validator or {})["upstream"]
    audit(caller, failure, Action.FAILURE_JUDGE_ASKED, run_id=str(run.experiment_id), upstream=upstream)


def _read(keyring: Keyring, failure: Failure, run: Run) -> Case:
    rows = list(experiments().filter(id=run.experiment_id))
    if not rows:
        raise Gone("This run's recording has been erased or has expired, so it cannot be judged.")
    [shown] = show_experiments(keyring, rows)
    if shown["ended_at"] is None:
        raise NotYet("The run has not ended.")
    if not shown["is_indexed"]:
        raise NotYet("The run's last steps are still being indexed. Ask again in a moment.")
    run.status, run.own_changes, run.counts = shown["status"], shown["changes"], (shown["outcome"] or {}).get("counts")
    if run.own_changes > len(shown["edits"]):
        # Decisions at pauses are its own, so it repeats no other run.
        run.series_id = run.id
    if run.status == Status.EXPIRED:
        _note_end(run)
        raise not_now(Status.EXPIRED)
    body = FailureSecret.FAILURE.decrypt(keyring, failure.id, failure.encrypted_body)
    original = get_object_or_404(Conversation, id=failure.conversation_id)
    branch = Conversation.objects.filter(id=run.branch_id).first()
    return Case(keyring, run.purpose, shown, body["expected"], body["validator"], original, branch)


def _note_end(run: Run, **result: Any) -> None:
    ended = {name: getattr(run, name) for name in ("status", "counts", "own_changes", "series_id")}
    Run.objects.filter(id=run.id, outcome=None).update(due_at=None, **ended, **result)


def _store(
    caller: Caller, failure: Failure, run: Run, case: Case, decision: Decision | None, member: Member | None
) -> Run | None:
    if decision is None:
        _note_end(run)
        return None
    keyring, (outcome, reason, quote) = case.keyring, decision.verdict
    redaction = Redaction(keyring, failure.project_id)
    result: dict[str, Any] = {"reason": reason, "conditions": conditions_of(keyring, run, case.steps)._asdict()}
    if decision.source is Source.COMMAND:
        result["reason"] = redaction.of_text(reason)
    quote = redaction.of_text(quote) or ""
    proof = _proof_of(case) if run.purpose == Purpose.VERIFICATION and outcome == PASS else None
    with locked(failure) as current:
        if (stands := get_object_or_404(Run, id=run.id)).outcome:
            return stands
        if _version(Conversation.objects.filter(id=run.branch_id).first()) != _version(case.branch):
            raise _Moved
        now, own = timezone.now(), {"project_id": run.project_id, "run_id": run.id}
        _note_end(
            run,
            outcome=outcome,
            source=decision.source,
            is_refused=decision.is_refused,
            judged_by=None if decision.source in (Source.PREDICATE, Source.SERVICE) else member,
            judged_at=now,
            encrypted_result=FailureSecret.RESULT.encrypt(keyring, run.id, result),
        )
        if quote:
            Quote.objects.create(encrypted_text=FailureSecret.QUOTE.encrypt(keyring, run.id, quote), **own)
        details = {"run_id": str(run.experiment_id), "outcome": outcome, "source": decision.source.value}
        if proof:
            encrypted = FailureSecret.PROOF.encrypt(keyring, key := uuid4(), proof)
            Proof.objects.create(id=key, failure=current, created_at=now, encrypted_body=encrypted, **own)
            Branch.objects.filter(id=run.branch_id).update(is_closed=True)
            details["proof_id"] = str(key)
        audit(caller, current, Action.FAILURE_VERIFIED if proof else Action.FAILURE_RUN_JUDGED, **details)
    return None


def _proof_of(case: Case) -> Mapping[str, Any]:
    assert case.steps is not None
    return {
        "inputs": case.likeness.inputs,
        "event_count": len(case.steps.replay.events),
        "digest": digest_of(case.steps),
    }


def _version(branch: Conversation | None) -> object:
    return branch and (branch.event_count, branch.trace_count, branch.last_received_at)
