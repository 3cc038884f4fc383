"""Move each erasure on through its stages. Any step may be killed, and is then done again."""

import logging
from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from playhead_server.db.failures import is_outage
from playhead_server.db.scrubbing import scrub_journal
from playhead_server.ingest.models import Batch
from playhead_server.lifecycle.erasure import deletion
from playhead_server.lifecycle.erasure.clearing import delete_objects, rewrite_shared_segments
from playhead_server.lifecycle.erasure.issuing import issue_receipt
from playhead_server.lifecycle.erasure.sweeping import finds_nothing, sweep
from playhead_server.lifecycle.erasure.tombstone_files import save_file, unsaved
from playhead_server.removal.burial import held_conversations, is_held, keys_of, turns_under
from playhead_server.removal.models import DELETIONS, Erasure, Progress, Scope, Stage, Tombstone
from playhead_server.storage.objects.base import StoreTrouble
from playhead_server.tenancy.models import Tenant

logger = logging.getLogger(__name__)

_LONGEST_WAIT = timedelta(minutes=5)
_LOOK_AT_HOLDS = timedelta(seconds=10)


class NotYet(Exception):
    """The message says what an erasure is waiting for."""


def erase_due(*, at_once: bool = False) -> Iterator[None]:
    """Erasures take turns, a step each. Call it as the sole runner of "erase".

    With `at_once`, one that failed is not left to wait, and the first failure is raised when the rest are done.
    """
    with_late_spans = Tombstone.objects.filter(is_saved=False).values("erasure_id")
    reopened = Erasure.objects.filter(id__in=with_late_spans, stage__in=[Stage.HELD, Stage.DONE])
    if reopened.exists():
        reopened.update(stage=Stage.ERASING, due_at=timezone.now())
    due = Erasure.objects.filter(Q(due_at__isnull=False) if at_once else Q(due_at__lte=timezone.now()))
    running = [(erasure, _advance(erasure)) for erasure in due.order_by("due_at")]
    failures = []
    while running:
        erasure, steps = running.pop(0)
        try:
            next(steps)
        except StopIteration:
            continue
        except Exception as error:
            if is_outage(error):
                raise
            _note_failure(erasure, error)
            failures.append(error)
        else:
            running.append((erasure, steps))
        yield
    if at_once and failures:
        raise failures[0]


def _advance(erasure: Erasure) -> Iterator[None]:
    if erasure.stage == Stage.WAITING:
        if Batch.objects.filter(tenant_id=erasure.tenant_id, id__lte=erasure.last_batch_id).exists():
            return
        _change(erasure, stage=Stage.ERASING)
    if erasure.stage == Stage.HELD:
        if not _is_released(erasure):
            _change(erasure, due_at=timezone.now() + _LOOK_AT_HOLDS)
            return
        _start_again(erasure, erasure.tombstones.filter(progress=Progress.SPARED))
    yield from _delete(erasure) if erasure.scope in DELETIONS else _erase(erasure)


def _erase(erasure: Erasure) -> Iterator[None]:
    if erasure.stage == Stage.ERASING:
        yield from sweep(erasure)
        _change(erasure, stage=Stage.CLEARING)
    if not finds_nothing(erasure):
        _start_again(erasure, erasure.tombstones.all())
        yield from sweep(erasure)
        if not finds_nothing(erasure):
            raise NotYet("The final check still finds something.")
        _change(erasure, stage=Stage.CLEARING)
    while unsaved(erasure).exists():
        save_file(erasure)
        yield
    yield from rewrite_shared_segments(erasure)
    yield from delete_objects(erasure)
    held = [conversation_id for conversation_id, _ in held_conversations(erasure)]
    _issue(erasure, held)
    save_file(erasure)
    _finish(erasure, Stage.HELD if erasure.tombstones.filter(progress=Progress.SPARED).exists() else Stage.DONE)


def _delete(erasure: Erasure) -> Iterator[None]:
    yield from deletion.empty_projects(erasure)
    _change(erasure, stage=Stage.CLEARING)
    if Tenant.objects.filter(id=erasure.tenant_id).exists():
        # While there still is a key to write it with.
        save_file(erasure, erasure.id)
        deletion.doom_stray_objects(erasure)
        yield from delete_objects(erasure)
        if erasure.scope == Scope.TENANT:
            deletion.forget_earlier_erasures(erasure)
        if not deletion.is_empty(erasure):
            raise NotYet("The final check still finds something.")
        deletion.remove_remains(erasure)
    _issue(erasure, [])
    if erasure.scope == Scope.PROJECT:
        save_file(erasure, erasure.id)
    _finish(erasure, Stage.DONE)


def _is_released(erasure: Erasure) -> bool:
    """Whether a hold that it waits for is gone."""
    spared = turns_under(erasure, keys_of(erasure, progress=Progress.SPARED))
    return any(turns.filter(~is_held()).exists() for turns in spared) or not any(turns.exists() for turns in spared)


@transaction.atomic
def _start_again(erasure: Erasure, tombstones: QuerySet[Tombstone]) -> None:
    tombstones.update(progress=Progress.DUE)
    _change(erasure, stage=Stage.ERASING)


def _issue(erasure: Erasure, held: list[UUID]) -> None:
    """In memory alone: nobody sees the receipt before the object store has it."""
    if not scrub_journal():
        raise NotYet("A long reader keeps SQLite's write-ahead log from being emptied.")
    if not erasure.is_complete:
        erasure.receipt, erasure.is_complete = issue_receipt(erasure, held), not held


def _finish(erasure: Erasure, stage: Stage) -> None:
    due_at = None if stage is Stage.DONE else timezone.now() + _LOOK_AT_HOLDS
    outcome = {"receipt": erasure.receipt, "is_complete": erasure.is_complete}
    _change(erasure, stage=stage, due_at=due_at, failures=0, problem=None, is_restored=False, **outcome)


def _note_failure(erasure: Erasure, error: Exception) -> None:
    if isinstance(error, StoreTrouble | NotYet):
        problem = str(error)
        logger.warning("Erasure %s will be tried again: %s", erasure.id, problem)
    else:
        # Its message may quote a payload.
        problem = f"The server failed ({type(error).__name__}). Its log says where."
        logger.error("Erasure %s failed, and will be tried again", erasure.id, exc_info=error)
    wait = min(timedelta(seconds=2 ** min(erasure.failures + 1, 10)), _LONGEST_WAIT)
    _change(erasure, failures=erasure.failures + 1, problem=problem, due_at=timezone.now() + wait)


def _change(erasure: Erasure, **columns: Any) -> None:
    Erasure.objects.filter(id=erasure.id).update(**columns)
    vars(erasure).update(columns)
