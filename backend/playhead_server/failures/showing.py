"""Failures, runs and proofs, in the shapes that their serializers take. A page costs a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery, Window
from django.db.models.functions import RowNumber

from playhead_server.analysis.validators.claims import NOT_JUDGED, Conditions, Repeats, claim_of
from playhead_server.analysis.validators.describing import describe
from playhead_server.conversations.branches.reading import label_of
from playhead_server.conversations.models import Branch, Conversation
from playhead_server.crypto.keyring import Keyring
from playhead_server.experiments.models import Purpose
from playhead_server.experiments.showing import Shown, email_of, experiments, show_experiments
from playhead_server.failures.limits import MAX_PROOFS_SHOWN
from playhead_server.failures.models import Failure, Outcome, Proof, Run, Source
from playhead_server.failures.secrecy import FailureSecret

_OF_A_RUN = ("author__user", "judged_by__user", "quote")
_NO_ORIGIN = dict.fromkeys(("revision", "is_dirty", "command"))


def runs_of(failure: Failure) -> QuerySet[Run]:
    return Run.objects.filter(failure=failure).select_related(*_OF_A_RUN, "proof")


def proofs() -> QuerySet[Proof]:
    return Proof.objects.select_related(*(f"run__{name}" for name in _OF_A_RUN))


def show_failures(keyring: Keyring, rows: Sequence[Failure]) -> list[Shown]:
    bodies = {row.id: FailureSecret.FAILURE.decrypt(keyring, row.id, row.encrypted_body) for row in rows}
    place = Window(RowNumber(), partition_by=F("failure_id"), order_by="-created_at")
    latest = Proof.objects.filter(failure_id__in=bodies).annotate(place=place).filter(place__lte=MAX_PROOFS_SHOWN)
    found = list(proofs().filter(id__in=list(latest.values_list("id", flat=True))).order_by("-created_at"))
    proven = defaultdict(list)
    for proof in show_proofs(keyring, found, {key: body["validator"] for key, body in bodies.items()}):
        proven[proof["failure_id"]].append(proof)
    regressed = _regressed(list(proven))
    return [
        body
        | {
            "id": row.id,
            "project_id": row.project_id,
            "conversation_id": row.conversation_id,
            "description": body["validator"] and describe(body["validator"]),
            "original": body["original"] and _result(Source.PREDICATE, row.created_at, **body["original"]),
            "status": "verified" if row.id in proven else "open",
            "has_regressed": row.id in regressed,
            "author": email_of(row.author),
            "created_at": row.created_at,
            "proofs": proven.get(row.id, []),
        }
        for row, body in zip(rows, bodies.values(), strict=True)
    ]


def show_proofs(keyring: Keyring, rows: Sequence[Proof], validators: dict[UUID, Any]) -> list[Shown]:
    present = _present([row.run for row in rows])
    return [
        FailureSecret.PROOF.decrypt(keyring, row.id, row.encrypted_body)
        | _origin(keyring, row.run)
        | {
            "id": row.id,
            "failure_id": row.failure_id,
            "run_id": row.run.experiment_id,
            "conversation_id": row.run.branch_id,
            "has_recording": row.run.branch_id in present,
            "validator": validators[row.failure_id],
            "result": _judged(keyring, row.run, None)["result"],
            "author": email_of(row.run.author),
            "created_at": row.created_at,
        }
        for row in rows
    ]


def show_runs(keyring: Keyring, failure: Failure, rows: Sequence[Run]) -> list[Shown]:
    planned = experiments().filter(id__in=[row.experiment_id for row in rows])
    current = {shown["id"]: _as_now(shown) for shown in show_experiments(keyring, list(planned))}
    outlived = _as_left(keyring, [row for row in rows if row.experiment_id not in current])
    parents = dict(Run.objects.filter(id__in={row.previous_id for row in rows}).values_list("id", "branch_id"))
    repeats = _repeats(failure, rows)
    shown = []
    for row in rows:
        state = current.get(row.experiment_id) or outlived[row.experiment_id]
        proof = getattr(row, "proof", None)
        own = {
            "id": row.experiment_id,
            "purpose": row.purpose,
            "parent_id": parents.get(row.previous_id or row.id, failure.conversation_id),
            "branch_id": row.branch_id,
            "author": email_of(row.author),
            "created_at": row.created_at,
            "changes": row.inherited_changes + state["changes"],
            "proof_id": proof and proof.id,
        }
        shown.append(state | own | _origin(keyring, row) | _judged(keyring, row, repeats.get(row.series_id)))
    return shown


def _as_now(experiment: Shown) -> Shown:
    named = {name: experiment[name] for name in ("status", "is_indexed", "has_branch", "label", "changes")}
    return named | {"counts": (experiment["outcome"] or {}).get("counts")}


def _as_left(keyring: Keyring, rows: Sequence[Run]) -> dict[UUID, Shown]:
    """Of those whose experiments are gone."""
    present = _present(rows)
    labels = {branch.id: label_of(keyring, branch) for branch in Branch.objects.filter(id__in=present)}
    return {
        row.experiment_id: {
            "status": row.status,
            "is_indexed": True,
            "has_branch": row.branch_id in present,
            "label": labels.get(row.branch_id, ""),
            "changes": row.own_changes,
            "counts": row.counts,
        }
        for row in rows
    }


def _present(rows: Sequence[Run]) -> set[UUID]:
    return set(Conversation.objects.filter(id__in=[row.branch_id for row in rows]).values_list("id", flat=True))


def _origin(keyring: Keyring, run: Run) -> Shown:
    return FailureSecret.ORIGIN.decrypt(keyring, run.id, run.encrypted_origin) or _NO_ORIGIN


def _judged(keyring: Keyring, run: Run, repeats: Repeats | None) -> Shown:
    counted = {"repeats": repeats and repeats._asdict()}
    if run.outcome is None or run.source is None:
        return counted | {"result": None, "claim": NOT_JUDGED}
    stored, quote = FailureSecret.RESULT.decrypt(keyring, run.id, run.encrypted_result), getattr(run, "quote", None)
    reason = stored["reason"] + (
        f" {FailureSecret.QUOTE.decrypt(keyring, run.id, quote.encrypted_text)}" if quote else ""
    )
    result = _result(run.source, run.judged_at, run.outcome, reason)
    conditions = Conditions(**stored["conditions"])
    return counted | {
        "result": result | {"is_refused": run.is_refused, "by": email_of(run.judged_by)},
        "claim": claim_of(run.outcome, conditions, repeats, source=run.source, is_refused=run.is_refused),
    }


def _result(source: str, created_at: object, outcome: str, reason: str) -> Shown:
    flags = {"is_probabilistic": source == Source.JUDGE, "is_refused": False}
    return flags | {"outcome": outcome, "source": source, "reason": reason, "by": None, "created_at": created_at}


def _repeats(failure: Failure, rows: Sequence[Run]) -> dict[UUID, Repeats]:
    series = Run.objects.filter(series_id__in={row.series_id for row in rows}).values_list("failure_id", "series_id")
    counts = series.annotate(
        size=Count("id"), passed=Count("id", filter=Q(outcome=Outcome.PASS)), total=Count("outcome")
    )
    return {key: Repeats(*tally) for owner, key, size, *tally in counts if owner == failure.id and size > 1}


def _regressed(verified: Sequence[UUID]) -> set[UUID]:
    """A verification that passes is a proof, so the latest conclusive run is either the latest proof or after it."""
    conclusive = Run.objects.filter(failure_id=OuterRef("id"), outcome__in=[Outcome.PASS, Outcome.FAIL])
    latest = conclusive.exclude(purpose=Purpose.EXPERIMENT).order_by("-created_at", "-id").values("outcome")[:1]
    rows = Failure.objects.filter(id__in=verified).values_list("id", Subquery(latest))
    return {key for key, outcome in rows if outcome == Outcome.FAIL}
