"""What members do to a failure."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from playhead_server.analysis.validators.predicates import PREDICATES
from playhead_server.api.problems import Conflict
from playhead_server.conversations.access import find_again, first_turn_of
from playhead_server.conversations.keeps.actions import new_keep
from playhead_server.conversations.keeps.models import Keep, KeepKind
from playhead_server.conversations.models import Conversation
from playhead_server.crypto.keyring import Keyring
from playhead_server.db.locks import project_lock
from playhead_server.experiments import arming
from playhead_server.experiments.models import NOTHING_HELD, Experiment, Purpose, Status, is_armed, is_running
from playhead_server.experiments.redacting import Redaction
from playhead_server.failures.evidence.recording import judge_by_predicate
from playhead_server.failures.limits import MAX_FAILURES_A_CONVERSATION
from playhead_server.failures.linking import link_earlier_experiments, new_run
from playhead_server.failures.models import Failure, Proof, Quote, Run
from playhead_server.failures.secrecy import FailureSecret
from playhead_server.tenancy.access import Standing
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member
from playhead_server.tenancy.roles import MODERATE


def failures() -> QuerySet[Failure]:
    return Failure.objects.select_related("keep", "project", "author__user")


def mark(request: Request, conversation: Conversation, author: Member, sent: Mapping[str, Any]) -> Failure:
    keyring, key, validator = keyring_of(author.tenant_id), uuid4(), sent.get("validator")
    first_turn = first_turn_of(conversation)
    body = {"expected": sent["expected"], "validator": validator, "original": None}
    if validator and validator["type"] in PREDICATES:
        outcome, reason, _ = judge_by_predicate(keyring, conversation, validator)
        body["original"] = {"outcome": outcome, "reason": reason}
    with project_lock(conversation.project_id):
        current = find_again(conversation, first_turn)
        if Keep.objects.filter(conversation=current, kind=KeepKind.FAILURE).count() >= MAX_FAILURES_A_CONVERSATION:
            raise Conflict(f"A conversation can have at most {MAX_FAILURES_A_CONVERSATION} failures.")
        (keep := new_keep(current, KeepKind.FAILURE, author)).save(force_insert=True)
        failure = Failure.objects.create(
            id=key,
            project=conversation.project,
            keep=keep,
            author=author,
            created_at=timezone.now(),
            encrypted_body=FailureSecret.FAILURE.encrypt(keyring, key, body),
        )
        link_earlier_experiments(failure)
        audit(request, failure, Action.FAILURE_MARKED, validator=validator and validator["type"])
    return failure


def withdraw(request: Request, failure: Failure, standing: Standing) -> None:
    """Its runs' recordings stay, and follow ordinary retention from then on."""
    with locked(failure) as current:
        proofs = Proof.objects.filter(failure=current)
        if current.author_id != standing.member.id or proofs.exists():
            standing.require(MODERATE)
        runs = Run.objects.filter(failure=current)
        own = runs.exclude(purpose=Purpose.EXPERIMENT).filter(due_at__isnull=False).values("experiment_id")
        for experiment in Experiment.objects.filter(is_armed() | is_running(), id__in=own):
            arming.end(experiment, Status.CANCELLED)
        audit(request, current, Action.FAILURE_WITHDRAWN, proofs=proofs.count())
        for rows in (Quote.objects.filter(run__failure=current), proofs, runs):
            rows.delete()
        current.keep.delete()
        current.delete()


def arm_run(request: Request, failure: Failure, author: Member, sent: Mapping[str, Any]) -> tuple[Run, str | None]:
    """A verification or a regression run, and its launch code."""
    keyring, purpose = keyring_of(author.tenant_id), Purpose(sent["purpose"])
    origin = {name: sent.get(name) for name in ("revision", "is_dirty", "command")}
    origin["command"] = Redaction(keyring, failure.project_id).of_text(origin["command"])
    with locked(failure) as current:
        if purpose is Purpose.REGRESSION and not current.proofs.exists():
            raise Conflict("A regression run needs a proof. Verify a fix first.")
        series_id = _series_of(keyring, current, sent)
        parent = get_object_or_404(Conversation.objects.select_related("project"), id=current.conversation_id)
        plan = {"hold": NOTHING_HELD, "label": purpose.label}
        experiment, code = arming.arm(request, parent, author, plan, purpose=purpose, series_id=series_id)
        run = new_run(current, experiment)
        run.encrypted_origin = FailureSecret.ORIGIN.encrypt(keyring, run.id, origin)
        run.save(force_insert=True)
    return run, code


@contextmanager
def locked(failure: Failure) -> Iterator[Failure]:
    """It may have been withdrawn or erased, or its conversation may have joined another, since it was fetched."""
    with project_lock(failure.project_id):
        yield get_object_or_404(failures(), id=failure.id)


def audit(caller: Caller, failure: Failure, action: Action, **details: Any) -> None:
    record(caller, failure.project, action, failure.conversation_id, failure_id=str(failure.id), **details)


def _series_of(keyring: Keyring, failure: Failure, sent: Mapping[str, Any]) -> UUID | None:
    if sent.get("repeat_of") is None:
        return None
    earlier = Run.objects.filter(failure=failure, experiment_id=sent["repeat_of"], purpose=sent["purpose"]).first()
    if earlier is None:
        raise ParseError(f"repeat_of: This failure has no such {sent['purpose']} run.")
    if FailureSecret.ORIGIN.decrypt(keyring, earlier.id, earlier.encrypted_origin)["revision"] != sent.get("revision"):
        raise ParseError("repeat_of: That run was at another revision, so this is no repeat of it.")
    return earlier.series_id
